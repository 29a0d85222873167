// Layout components that the page and the report share.
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Sheet } from "../export/tables.ts";
import { isNumericColumn, type TextTable } from "../export/tables.ts";
import { RenderTargetContext, useRenderTarget } from "./render-target.ts";
import { Term } from "./term.tsx";

/** A card with a heading and an optional introduction. */
export function Section({
  title,
  intro,
  id,
  children,
}: {
  title: string;
  intro?: ComponentChildren;
  id?: string;
  children: ComponentChildren;
}) {
  return (
    <section class="card" id={id}>
      <h2>{title}</h2>
      {intro && <p class="muted">{intro}</p>}
      {children}
    </section>
  );
}

/** A section whose content the page renders only while it is expanded. A report renders it as a plain section. */
export function CollapsibleSection({
  title,
  hint,
  id,
  children,
}: {
  title: string;
  hint: string;
  id: string;
  children: ComponentChildren;
}) {
  const useExpansion = useRenderTarget().actions?.useExpansion;
  if (!useExpansion)
    return (
      <Section title={title} id={id}>
        {children}
      </Section>
    );
  const [isOpen, setOpen] = useExpansion(id);
  return (
    <details class="card collapsible" id={id} open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <h2>{title}</h2> <span class="muted">{hint}</span>
      </summary>
      {isOpen && <div class="stack">{children}</div>}
    </details>
  );
}

const toFileName = (title: string) =>
  title
    .toLowerCase()
    .replace(/[^a-z\d]+/g, "-")
    .replace(/^-|-$/g, "")
    .slice(0, 80);

function Caption({ title, formats, onSave }: { title: string; formats: string[]; onSave(format: string): void }) {
  return (
    <figcaption>
      <span>{title}</span>
      {useRenderTarget().actions &&
        formats.map((format) => (
          <button
            key={format}
            type="button"
            class="save"
            aria-label={`Save ${title} as ${format}`}
            onClick={() => onSave(format)}
          >
            {format}
          </button>
        ))}
    </figcaption>
  );
}

/**
 * Renders a plot at the available width, with a caption and buttons to save it. `isSaveDisabled` hides the buttons, for
 * plots that deliberately show a biased estimate.
 */
export function Figure({
  title,
  note,
  isSaveDisabled,
  children,
}: {
  title: string;
  note?: string | false;
  isSaveDisabled?: boolean;
  children: VNode;
}) {
  const renderTarget = useRenderTarget();
  const figureRef = useRef<HTMLElement>(null);
  const [width, setWidth] = useState(renderTarget.actions ? 0 : renderTarget.width);
  useLayoutEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const observer = new ResizeObserver(([{ contentRect, target }]) => {
      const updateWidth = () => setWidth(Math.floor(contentRect.width));
      // A pending update would overwrite this width with a stale one.
      clearTimeout(timer);
      // Each off-screen plot renders in a separate task, to keep frames short.
      if (target.getBoundingClientRect().top > innerHeight) timer = setTimeout(updateWidth);
      else updateWidth();
    });
    if (figureRef.current) observer.observe(figureRef.current);
    return () => observer.disconnect();
  }, []);
  const caption = { title, note: note || undefined };
  renderTarget.onPlot?.(toFileName(title), children, caption);
  return (
    <figure ref={figureRef} class="plot">
      <Caption
        title={title}
        formats={isSaveDisabled ? [] : ["SVG", "PNG"]}
        onSave={(format) =>
          renderTarget.actions?.savePlot(toFileName(title), children, caption, format === "SVG" ? "svg" : "png")
        }
      />
      <RenderTargetContext.Provider value={{ ...renderTarget, width }}>
        {width > 0 && children}
      </RenderTargetContext.Provider>
      {note && <p class="note">{note}</p>}
    </figure>
  );
}

/** A scrollable region, focusable so that it can be scrolled by keyboard. `label` is its accessible name. */
export const ScrollArea = ({
  label,
  hasMaxHeight = true,
  children,
}: {
  label: string;
  hasMaxHeight?: boolean;
  children: ComponentChildren;
}) => (
  // biome-ignore lint/a11y/noNoninteractiveTabindex: a scrollable region must be focusable
  <section class={hasMaxHeight ? "scroller limited-height" : "scroller"} tabIndex={0} aria-label={label}>
    {children}
  </section>
);

const MAX_ROWS_WITHOUT_SCROLL = 40;

interface TableProps {
  title: string;
  table: TextTable;
  note?: ComponentChildren;
  /** Returns the table to export, if it differs from the displayed one. */
  getSheet?(): Sheet;
  renderRowHeader?(text: string, row: number): ComponentChildren;
  isRowHighlighted?(row: number): boolean;
  /** Whether to look up the column headings in the glossary. Do not set it for headings from the user's data. */
  hasTermTooltips?: boolean;
}

/** Renders `table` with a caption and a button to export it as TSV; nothing if it has no rows. */
export function Table({
  title,
  table,
  note = table.note,
  getSheet = () => table,
  renderRowHeader = (text) => text,
  isRowHighlighted,
  hasTermTooltips,
}: TableProps) {
  const { actions } = useRenderTarget();
  if (table.rows.length === 0) return null;
  const columnClasses = table.header.map((_, column) => (isNumericColumn(table, column) ? "number" : undefined));
  return (
    <figure>
      <Caption title={title} formats={["TSV"]} onSave={() => actions?.saveSheet(toFileName(title), getSheet())} />
      <ScrollArea label={title} hasMaxHeight={table.rows.length > MAX_ROWS_WITHOUT_SCROLL}>
        <table>
          <thead>
            <tr>
              {table.header.map((text, column) => (
                <th key={column} scope="col" class={columnClasses[column]}>
                  {hasTermTooltips ? <Term>{text}</Term> : text}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {table.rows.map(([firstCell, ...otherCells], row) => (
              <tr key={row} class={isRowHighlighted?.(row) ? "highlighted" : undefined}>
                <th scope="row">{renderRowHeader(firstCell, row)}</th>
                {otherCells.map((text, column) => (
                  <td key={column} class={columnClasses[column + 1]}>
                    {text}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </ScrollArea>
      {note && <p class="note">{note}</p>}
    </figure>
  );
}

/** A named, formatted value. */
export interface Stat {
  name: string;
  value: string;
  detail?: string;
}

/** A grid of statistics whose names have glossary tooltips. Falsy entries are skipped. */
export const Stats = ({ stats }: { stats: (Stat | false | undefined)[] }) => (
  <dl class="stats">
    {stats.map(
      (stat) =>
        stat && (
          <div key={stat.name}>
            <dt>
              <Term>{stat.name}</Term>
            </dt>
            <dd>
              <strong>{stat.value}</strong> <span>{stat.detail}</span>
            </dd>
          </div>
        ),
    )}
  </dl>
);

/** Renders `children` only once expanded. In a report, or with `isOpen`, renders them without the toggle. */
export function Disclosure({
  title,
  isOpen: isAlwaysOpen,
  children,
}: {
  title: string;
  isOpen?: boolean;
  children: ComponentChildren;
}) {
  const [isOpen, setOpen] = useState(false);
  if (isAlwaysOpen || !useRenderTarget().actions) return <>{children}</>;
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{title}</summary>
      {isOpen && children}
    </details>
  );
}
