// Runs the named cases of the npm package gl-conformance, and prints the first failure of each that fails, as JSON.
const createContext = require('rastra/webgl');
const tape = require('tape');

// The cases expect the classes as globals.
createContext.install();

const failures = {};
let current;
let passes = 0;
console.log = console.warn = () => {};
tape.createStream({ objectMode: true }).on('data', ({ type, ok, name }) => {
  if (type === 'assert' && ok) passes++;
  else if (type === 'assert') failures[current] ??= name;
});
tape.onFinish(() => process.stdout.write(JSON.stringify({ failures, passes }), () => process.exit(0)));

for (const name of process.argv.slice(2)) {
  tape(name, { timeout: 100_000 }, (test) => {
    current = name;
    // An exception would end the whole run.
    const stop = (error) => {
      failures[name] ??= String(error);
      test.end();
    };
    process.removeAllListeners('uncaughtException').on('uncaughtException', stop);
    try {
      require(`gl-conformance/node-test/${name}.js`)({ tape: test, createContext });
    } catch (error) {
      stop(error);
    }
  });
}
