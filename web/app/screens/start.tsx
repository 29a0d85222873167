import type { NamedBlob } from "../../formats/stored.ts";
import { DropZone } from "../controls/drop-zone.tsx";
import { EXAMPLES } from "../state/examples.ts";
import { toHref } from "../state/route.ts";

/** The start screen. `onFiles` opens a new study, and `onExample` receives the id of the chosen example. */
export function Start({
  isBusy,
  onFiles,
  onExample,
}: {
  isBusy: boolean;
  onFiles(files: NamedBlob[]): void;
  onExample(id: string): void;
}) {
  return (
    <div class="start" aria-busy={isBusy}>
      <header>
        <h1>Can one gene tell your classes apart?</h1>
        <p>
          Find the gene and its cut-off, estimate its accuracy by cross-validation, and learn whether SVMs or forests do
          better. Your data never leave this machine.
        </p>
      </header>
      <DropZone title={isBusy ? "Opening…" : "Drop an expression table and its sample sheet"} onFiles={onFiles}>
        Text, Excel, R objects, GEO, GCT and more, plain or zipped. A saved analysis or model opens here too.
      </DropZone>
      <p>
        Already have a gene or a published signature? <a href={toHref("marker")}>Test a marker</a> in your data.
      </p>
      <section>
        <h2>Or try an example</h2>
        <div class="tiles">
          {EXAMPLES.map(({ id, title, question, size, attribution }) => (
            <button key={id} type="button" class="tile" onClick={() => onExample(id)}>
              <strong>{title}</strong>
              <span>{question}</span>
              <small>
                {size}
                <br />
                {attribution}
              </small>
            </button>
          ))}
        </div>
      </section>
      <details>
        <summary>What should my files look like?</summary>
        <div class="columns">
          <figure>
            <figcaption>The expression table, with genes in rows or in columns</figcaption>
            <pre>{"gene    S1     S2     S3\nTP53    8.1    7.9    5.2\nHPN     3.4    3.1    9.6"}</pre>
          </figure>
          <figure>
            <figcaption>The sample sheet, unless the table holds the classes</figcaption>
            <pre>{"sample  class\nS1      normal\nS3      tumour"}</pre>
          </figure>
        </div>
      </details>
      <p class="muted">
        New to validation? <a href={toHref("lessons")}>Nine short lessons</a> show how it works, and how it goes wrong.
      </p>
    </div>
  );
}
