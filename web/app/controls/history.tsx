import { useEffect } from "preact/hooks";
import type { Workspace } from "../state/workspace.ts";
import { Button } from "./fields.tsx";

/** Undo and redo buttons with their keyboard shortcuts, which are left to the browser within a text input. */
export function HistoryButtons({ workspace }: { workspace: Workspace }) {
  useEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const key = event.key.toLowerCase();
      const isTyping =
        event.target instanceof HTMLTextAreaElement ||
        (event.target instanceof HTMLInputElement && !/checkbox|file|radio|range/.test(event.target.type));
      if (!(event.ctrlKey || event.metaKey) || (key !== "z" && key !== "y") || isTyping) return;
      event.preventDefault();
      void (key === "y" || event.shiftKey ? workspace.redo() : workspace.undo());
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
  const [undoStack, redoStack] = [workspace.undoStack.value, workspace.redoStack.value];
  const { label } = workspace.snapshot.value;
  if (undoStack.length + redoStack.length === 0) return null;
  return (
    <div class="history">
      <Button
        class="link"
        title={undoStack.length > 0 ? `Undo ${label}` : label && "Earlier steps were discarded to save memory."}
        disabled={undoStack.length === 0}
        onClick={() => workspace.undo()}
      >
        Undo
      </Button>
      <Button
        class="link"
        title={`Redo ${redoStack.at(-1)?.label ?? ""}`}
        disabled={redoStack.length === 0}
        onClick={() => workspace.redo()}
      >
        Redo
      </Button>
    </div>
  );
}
