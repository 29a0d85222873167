/** Saves `contents` as a browser download with the file name `name`. */
export function downloadFile(name: string, contents: Blob | string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(
    typeof contents === "string" ? new Blob([contents], { type: "application/octet-stream" }) : contents,
  );
  link.download = name;
  link.click();
  // The browser fetches the URL asynchronously, so it cannot be revoked immediately.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Pixels per SVG unit: about 300 dpi at the width of a journal page. */
const PNG_SCALE = 3;

/** Rasterises the SVG markup `svg` at `PNG_SCALE` times its size. */
export async function convertSvgToPng(svg: string): Promise<Blob> {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const canvas = new OffscreenCanvas(PNG_SCALE * image.width, PNG_SCALE * image.height);
  const context = canvas.getContext("2d") as OffscreenCanvasRenderingContext2D;
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}
