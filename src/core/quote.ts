const MAX_SHOWN = 200;

/** Puts text from a file into a message: in quotes, not too long, and with nothing that a terminal would obey. */
export function quote(text: string): string {
  const shown = text.length > MAX_SHOWN ? `${text.slice(0, MAX_SHOWN / 2)}…${text.slice(-MAX_SHOWN / 2)}` : text;
  return `"${shown.replace(/[\p{Cc}\p{Bidi_Control}]/gu, '\ufffd')}"`;
}
