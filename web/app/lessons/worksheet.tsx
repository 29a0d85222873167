import { useState } from "preact/hooks";
import source from "../../../docs/worksheet.md?raw";
import { Button, Checkbox } from "../controls/fields.tsx";
import { toHref } from "../state/route.ts";

// Parsing relies on each paragraph and list item of worksheet.md being a single line.
const [QUESTIONS, ANSWERS] = source
  .split("## Answers")
  .map((segment) => [...segment.matchAll(/^\d+\. (.*)/gm)].map(([, text]) => text));
const [INTRODUCTION] = source.match(/^\w.*/m) ?? [""];

const renderBold = (text: string) =>
  text.split("**").map((segment, i) => (i % 2 === 1 ? <b key={i}>{segment}</b> : segment));

const NumberedList = ({ texts }: { texts: string[] }) => (
  <ol>
    {texts.map((text) => (
      <li key={text}>{renderBold(text)}</li>
    ))}
  </ol>
);

/** The printable worksheet from docs/worksheet.md, optionally with its answers. */
export function Worksheet() {
  const [hasAnswers, setHasAnswers] = useState(false);
  return (
    <article class="stack worksheet">
      <div class="row">
        <Button class="primary" onClick={() => print()}>
          Print
        </Button>
        <Checkbox checked={hasAnswers} onChange={setHasAnswers}>
          With the answers, on a page of their own
        </Checkbox>
        <a href={toHref("lessons")}>Back to the lessons</a>
      </div>
      <section class="card questions">
        <h1>Monogene worksheet</h1>
        <p>{renderBold(INTRODUCTION)}</p>
        <NumberedList texts={QUESTIONS} />
      </section>
      {hasAnswers && (
        <section class="card answers">
          <h2>Answers</h2>
          <NumberedList texts={ANSWERS} />
        </section>
      )}
    </article>
  );
}
