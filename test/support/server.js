import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';

/** A server on the loopback address, for one test. `answer` is given each request's path and its response. */
export async function serve(answer) {
  const requests = [];
  const server = createServer(({ url }, response) => {
    requests.push(url);
    answer(url, response);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => server.close().closeAllConnections());
  return { origin: `http://127.0.0.1:${server.address().port}`, requests };
}
