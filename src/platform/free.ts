/**
 * Empties a buffer and gives its memory back now; the collector would let several large ones pile up first, which
 * adds an eighth to the peak of `npm run bench -- thumbnail`. It is posted to a closed port because Node 20 lacks
 * `buffer.transfer(0)`.
 */
export function freeNow(buffer: ArrayBuffer): void {
  const { port1: port } = new MessageChannel();
  port.close();
  port.postMessage(null, [buffer]);
}
