// Unpacks a <script> that holds zlib data in base64: a block of a column, or an attachment.

/**
 * @param {HTMLElement | null} script
 * @returns {Promise<ArrayBuffer>}
 */
export async function inflate(script) {
  const text = atob(script?.textContent ?? '');
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const { readable, writable } = new DecompressionStream('deflate');
  const writer = writable.getWriter();
  const [buffer] = await Promise.all(
    [new Response(readable).arrayBuffer(), writer.write(bytes), writer.close()]);
  return buffer;
}

/** @type {Map<string, HTMLElement>} The page's frame takes these out of the document. */
const attachments = new Map([...document.scripts].map((script) => [script.id, script]));

/**
 * @param {number} number
 * @returns {Promise<unknown>} The JSON document that ../../attachments.c gave that number.
 */
export async function readAttachment(number) {
  return JSON.parse(new TextDecoder().decode(await inflate(attachments.get(`attachment-${number}`) ?? null)));
}
