import { elementScroll, observeElementOffset, observeElementRect, Virtualizer } from "@tanstack/virtual-core";
import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useMemo, useReducer, useRef } from "preact/hooks";

const ROW_HEIGHT = 34;
/** Rows are virtualised in blocks, so that a list of a million rows stays fast. */
const ROWS_PER_BLOCK = 16;

const STEP_BY_KEY: Record<string, number> = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: 10,
  PageUp: -10,
  End: 1e9,
  Home: -1e9,
};

/**
 * A list box of `rowCount` rows that renders only the visible ones. It is a single tab stop, and the arrow keys change
 * `selectedIndex` (0-based). `label` is its accessible name.
 */
export function VirtualList({
  rowCount,
  label,
  renderRow,
  selectedIndex,
  onSelect,
}: {
  selectedIndex: number;
  onSelect(index: number): void;
  rowCount: number;
  label: string;
  renderRow(index: number): ComponentChildren;
}) {
  const containerRef = useRef<HTMLDivElement>(null);
  const id = useId();
  const [, redraw] = useReducer((renderCount: number, _: unknown) => renderCount + 1, 0);
  const virtualizer = useMemo(
    () =>
      new Virtualizer<HTMLElement, Element>({
        count: Math.ceil(rowCount / ROWS_PER_BLOCK),
        estimateSize: () => ROW_HEIGHT * ROWS_PER_BLOCK,
        getScrollElement: () => containerRef.current,
        observeElementRect,
        observeElementOffset,
        scrollToFn: elementScroll,
        onChange: redraw,
      }),
    [rowCount],
  );
  useLayoutEffect(() => {
    const cleanUp = virtualizer._didMount();
    virtualizer._willUpdate();
    return cleanUp;
  }, [virtualizer]);
  useLayoutEffect(() => {
    if (!containerRef.current) return;
    const { scrollTop, clientHeight } = containerRef.current;
    containerRef.current.scrollTop = Math.min(
      Math.max(scrollTop, ROW_HEIGHT * (selectedIndex + 1) - clientHeight),
      ROW_HEIGHT * selectedIndex,
    );
  }, [selectedIndex, rowCount]);
  const visibleRows = virtualizer
    .getVirtualItems()
    .flatMap(({ index }) => Array.from({ length: ROWS_PER_BLOCK }, (_, i) => index * ROWS_PER_BLOCK + i));
  const onKeyDown = (event: KeyboardEvent) => {
    if (!(event.key in STEP_BY_KEY)) return;
    event.preventDefault();
    onSelect(Math.min(Math.max(selectedIndex + STEP_BY_KEY[event.key], 0), rowCount - 1));
  };
  return (
    <div
      ref={containerRef}
      class="virtual"
      role="listbox"
      aria-label={label}
      aria-activedescendant={`${id}-${selectedIndex}`}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      <div style={{ height: `${ROW_HEIGHT * rowCount}px` }}>
        {[...new Set([...visibleRows.filter((index) => index < rowCount), selectedIndex])]
          .sort((a, b) => a - b)
          .map((index) => (
            // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the list box handles keys
            <div
              key={index}
              id={`${id}-${index}`}
              role="option"
              aria-selected={index === selectedIndex}
              style={{ top: `${ROW_HEIGHT * index}px`, height: `${ROW_HEIGHT}px` }}
              onClick={() => onSelect(index)}
            >
              {renderRow(index)}
            </div>
          ))}
      </div>
    </div>
  );
}
