// The questions behind guessed facts, asked once before the first result.

import { useState } from "preact/hooks";
import type { Settings } from "../../../engine/settings.ts";
import { type AlternativeSetting, listQuestions, type Question } from "../../../import/setup/facts.ts";
import { Button, Select } from "../../controls/fields.tsx";
import { useController } from "../../state/controller.ts";
import { acceptGuesses, getGuessKey } from "./accepted-guesses.ts";
import { ClassLineUpTable } from "./cohort-tables.tsx";
import { useSetupItems } from "./setup-line.tsx";

/** Returns the questions that the user has yet to answer. An example and a saved analysis have none. */
export function useOpenQuestions(): Question[] {
  const { study, state } = useController().workspace;
  const items = useSetupItems();
  if (study.isRestored || state.study.example || study.lineUp?.error) return [];
  return items.flatMap(listQuestions);
}

/** A field for each of `questions`, with its guess preselected. */
export function SetupForm({ questions }: { questions: Question[] }) {
  const controller = useController();
  const [answers, setAnswers] = useState<Record<string, string>>({});
  const lineUpQuestion = controller.workspace.study.lineUp?.question;
  const asksClasses = questions.some((question) => question === lineUpQuestion);
  const applyAlternative = async ({ setting, ...fix }: AlternativeSetting) => {
    if (setting === "transform") controller.updateSettings({ transform: fix.value as Settings["transform"] });
    else await controller.actions.setDecision("study", { setting, ...fix });
  };
  const submitAnswers = async () => {
    const { source } = controller.workspace.state.study.files[0];
    const acceptedQuestions: Question[] = [];
    for (const question of questions) {
      const alternative = question.alternatives.find((_, i) => String(i) === answers[getGuessKey(question)]);
      if (alternative) await applyAlternative(alternative);
      else acceptedQuestions.push(question);
    }
    acceptGuesses(source, acceptedQuestions);
    document.querySelector<HTMLElement>(".setup button")?.focus();
  };
  return (
    <section class={asksClasses ? "card setup-form wide" : "card setup-form"} aria-labelledby="setup-form-title">
      <h2 id="setup-form-title">Check the setup</h2>
      <p class="muted">The files leave {questions.length > 1 ? "these" : "this"} open, and the result depends on it.</p>
      {asksClasses && <ClassLineUpTable />}
      {questions
        .filter((question) => question !== lineUpQuestion)
        .map((question) => (
          <Select
            key={getGuessKey(question)}
            label={question.text}
            value={answers[getGuessKey(question)] ?? ""}
            options={[
              ["", question.guess],
              ...question.alternatives.map(({ label }, i) => [String(i), label] as const),
            ]}
            onChange={(answer) => setAnswers({ ...answers, [getGuessKey(question)]: answer })}
          />
        ))}
      <div class="row">
        <Button class="primary" onClick={submitAnswers}>
          Show the results
        </Button>
      </div>
    </section>
  );
}
