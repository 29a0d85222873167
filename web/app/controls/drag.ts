// Dragging files onto the page: the drag state, and the elements that accept a drop.

import { signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { NamedBlob } from "../../formats/stored.ts";
import { listDroppedFiles } from "../dropped-files.ts";

/** Receives at least one file. */
export type FilesHandler = (files: NamedBlob[]) => unknown;

/** Whether files are being dragged over the page. */
export const isDragging = signal(false);

const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files");

/** Passes the files of `event` to `onFiles`, unless an inner element has handled it. */
function handleDrop(event: DragEvent, onFiles: FilesHandler): void {
  if (!event.dataTransfer || !hasFiles(event) || event.defaultPrevented) return;
  event.preventDefault();
  void listDroppedFiles(event.dataTransfer).then((files) => files.length > 0 && onFiles(files));
}

/** Returns the attributes that make an element a drop target. */
export const getDropTargetProps = (onFiles: FilesHandler) => ({
  "data-drop-target": "",
  onDrop: (event: DragEvent) => handleDrop(event, onFiles),
});

/** Tracks drags over the window, highlights the target under the pointer, and passes other drops to `onFiles`. */
export function useWindowDrag(onFiles: FilesHandler): void {
  useEffect(() => {
    const listenerController = new AbortController();
    let hoveredElement: Element | undefined;
    const setHoveredElement = (element?: Element) => {
      hoveredElement?.closest("[data-drop-target]")?.removeAttribute("data-drag-over");
      element?.closest("[data-drop-target]")?.setAttribute("data-drag-over", "");
      hoveredElement = element;
      isDragging.value = element !== undefined;
      document.body.classList.toggle("dragging", isDragging.value);
    };
    const onDragOver = (event: DragEvent) => {
      if (!hasFiles(event)) return;
      event.preventDefault();
      if (event.target !== hoveredElement && event.target instanceof Element) setHoveredElement(event.target);
    };
    const onDragLeave = ({ target }: DragEvent) => {
      // Within the window, the next element's `dragenter` precedes this event. Safari sets no `relatedTarget`.
      if (target === hoveredElement) setHoveredElement();
    };
    const onDrop = (event: DragEvent) => {
      handleDrop(event, onFiles);
      setHoveredElement();
    };
    addEventListener("dragenter", onDragOver, listenerController);
    addEventListener("dragover", onDragOver, listenerController);
    addEventListener("dragleave", onDragLeave, listenerController);
    addEventListener("drop", onDrop, listenerController);
    // Pointer events are suppressed during a drag, so one means that the drag has ended without a `dragleave`.
    addEventListener("pointerdown", () => setHoveredElement(), listenerController);
    return () => listenerController.abort();
  }, []);
}
