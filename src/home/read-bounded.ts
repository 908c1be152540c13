/** The start of a stream that may never end. `cut` says that there was more, and the stream is then closed. */
export async function readBounded(
  stream: AsyncIterable<Uint8Array> | Uint8Array[],
  maxBytes: number,
): Promise<{ bytes: Buffer; cut: boolean }> {
  const chunks: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of stream) {
    chunks.push(chunk);
    length += chunk.length;
    if (length > maxBytes) break;
  }
  return { bytes: Buffer.concat(chunks, Math.min(length, maxBytes)), cut: length > maxBytes };
}
