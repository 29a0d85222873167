// Recognises R data from its first bytes. The rest of this directory is loaded only when a file needs it.

const decodeSignature = (head: Uint8Array) => String.fromCharCode(...head.subarray(0, 12));

/** Whether `head` starts an uncompressed .rds or .RData file in a binary format, XDR or little-endian. */
export const isRSerialisation = (head: Uint8Array) =>
  /^(RD[XB][23]\n[XB]\n|X\n\0\0\0|B\n.\0\0\0)/s.test(decodeSignature(head));

/** The compression that `head` starts with, of those that only R data may have. */
export function detectCompression(head: Uint8Array): "bzip2" | "xz" | undefined {
  const signature = decodeSignature(head);
  if (/^BZh[1-9]1AY&SY/.test(signature)) return "bzip2";
  return signature.startsWith("\xfd7zXZ\0") ? "xz" : undefined;
}
