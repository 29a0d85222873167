import { useState } from "preact/hooks";
import { Button } from "../controls/fields.tsx";
import { route, toHref } from "../state/route.ts";
import { ANOTHER_LAB_LESSON } from "./another-lab.tsx";
import { BATCHES_LESSON } from "./batches.tsx";
import { SURVIVAL_CURVES_LESSON } from "./curves.tsx";
import { CUTOFF_LESSON } from "./cutoff.tsx";
import { FOLDS_LESSON } from "./folds.tsx";
import type { Lesson } from "./lesson.tsx";
import { NOISE_LESSON } from "./noise.tsx";
import { ONE_GENE_OR_MANY_LESSON } from "./one-gene-or-many.tsx";
import { OUTLIER_LESSON } from "./outlier.tsx";
import { PREVALENCE_LESSON } from "./prevalence.tsx";
import { Worksheet } from "./worksheet.tsx";

const LESSONS = [
  CUTOFF_LESSON,
  FOLDS_LESSON,
  NOISE_LESSON,
  OUTLIER_LESSON,
  ONE_GENE_OR_MANY_LESSON,
  PREVALENCE_LESSON,
  ANOTHER_LAB_LESSON,
  BATCHES_LESSON,
  SURVIVAL_CURVES_LESSON,
];
const getLessonHref = ({ id }: Lesson) => toHref(`lessons/${id}`);

function LessonPage({ lessonIndex }: { lessonIndex: number }) {
  const [resetCount, setResetCount] = useState(0);
  const { title, text, task, Experiment } = LESSONS[lessonIndex];
  const [previousLesson, nextLesson] = [LESSONS[lessonIndex - 1], LESSONS[lessonIndex + 1]];
  return (
    <article class="stack lesson">
      <header>
        <p class="muted">
          <a href={toHref("lessons")}>Lessons</a> · {lessonIndex + 1} of {LESSONS.length}
        </p>
        <h1>{title}</h1>
        <p>{text}</p>
      </header>
      <div class="card">
        <div class="task">
          <p>
            <b>Try this.</b> {task}
          </p>
          <Button onClick={() => setResetCount(resetCount + 1)}>Reset</Button>
        </div>
        <Experiment key={resetCount} />
      </div>
      <nav class="pager" aria-label="Other lessons">
        {previousLesson ? <a href={getLessonHref(previousLesson)}>← {previousLesson.title}</a> : <span />}
        {nextLesson && <a href={getLessonHref(nextLesson)}>{nextLesson.title} →</a>}
      </nav>
    </article>
  );
}

/** The Lessons screen: the list of lessons, one lesson or the worksheet, depending on the route. */
export function Lessons() {
  if (route.value.detail === "worksheet") return <Worksheet />;
  const lessonIndex = LESSONS.findIndex(({ id }) => id === route.value.detail);
  if (lessonIndex >= 0) return <LessonPage key={lessonIndex} lessonIndex={lessonIndex} />;
  return (
    <div class="start">
      <header>
        <h1>Lessons</h1>
        <p>
          Nine small experiments on how a classifier is tested, and how tests mislead. Each runs the same code as an
          analysis.
        </p>
      </header>
      <div class="tiles">
        {LESSONS.map((lesson, i) => (
          <a key={lesson.id} class="tile" href={getLessonHref(lesson)}>
            <small>Lesson {i + 1}</small>
            <strong>{lesson.title}</strong>
            <span>{lesson.summary}</span>
          </a>
        ))}
      </div>
      <p class="muted">
        Teaching with them? <a href={toHref("lessons/worksheet")}>Print the worksheet</a>, with or without its answers.
      </p>
    </div>
  );
}
