import { Command, CommanderError } from 'commander';
import packageJson from '../../package.json' with { type: 'json' };
import { addRenderOptions, type RenderFlags } from './options.js';
import { renderModels, samePoint } from './render.js';
import { printable, type Streams, writeLine } from './terminal.js';

const EXIT = { done: 0, failed: 1, usage: 2 };

const EXAMPLES = `
Examples:
  rastra render chair.obj -o chair-view.png
  rastra render chair.obj -o large.png --size 1600x900 --background '#ffffff'
  rastra render chair.obj -o top.png --eye 0,5,0 --target 0,0,0 --fov 30
  rastra render models/*.obj -o thumbnails/ --size 256x256 --json

Points are in the model's own coordinates, with y up.
Exit status: 0 if every picture was written, 1 if a model failed, 2 for wrong usage.`;

/** Runs the command on the arguments after its name, and resolves to the exit status. */
export async function run(args: string[], streams: Streams): Promise<number> {
  let status = EXIT.done;
  const program = new Command('rastra')
    .description('Render 3D models with no GPU.')
    .version(packageJson.version)
    .addHelpText('afterAll', EXAMPLES)
    .showHelpAfterError('Run "rastra render --help" for the options.')
    .exitOverride()
    .configureOutput({
      writeOut: (text) => streams.stdout.write(text),
      writeErr: (text) => streams.stderr.write(text),
      outputError: (text, write) => write(text.split('\n').map(printable).join('\n')),
    });

  const render = program.command('render').description('draw each model to a PNG').argument('<model...>', 'OBJ files');
  addRenderOptions(render);
  render.action(async (models: string[], flags: RenderFlags) => {
    if (flags.eye && flags.target && samePoint(flags.eye, flags.target)) {
      render.error(`error: --eye and --target are the same point, ${flags.eye}`);
    }
    if (!(await renderModels(models, flags, streams))) status = EXIT.failed;
  });

  try {
    await program.parseAsync(args, { from: 'user' });
    return status;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.usage;
    writeLine(streams.stderr, `error: ${(error as Error).message}`);
    return EXIT.failed;
  }
}
