// Which samples are compared, and as what.

import { formatCount } from "../../../common/text.ts";
import { findLevelIndex } from "../../../import/setup/levels.ts";
import { Checkbox, Select, TextField, toggleItem } from "../../controls/fields.tsx";
import { useController } from "../../state/controller.ts";
import { ClassLineUpTable } from "./cohort-tables.tsx";

const MAX_LEVELS = 100;

/** A checkbox for each value of the class column, names that merge them, and the positive class. */
export function ClassChoices() {
  const controller = useController();
  const {
    study,
    state: { study: request },
  } = controller.workspace;
  const { levels, labels } = study;
  if (!levels) return null;
  // The levels of cohorts are merged already, in their own table.
  const canMerge = !study.assembly.cohorts;
  const merge = new Map(canMerge ? request.choices.merge : []);
  const getClassName = (level: string) => merge.get(level) ?? level;
  const usedClasses = request.choices.classes ?? labels.names;
  // Typed names may differ in case from the levels, but genotypes are levels that differ in nothing else.
  const isUsed = (level: string) =>
    usedClasses.includes(getClassName(level)) ||
    findLevelIndex(
      getClassName(level),
      usedClasses.filter((name) => merge.has(level) || !levels.names.includes(name)),
    ) >= 0;
  const applyLevels = (usedLevels: string[]) =>
    controller.updateChoices({
      // A value that is left out leaves its class too, or it would come back with it.
      ...(canMerge && { merge: [...merge].filter(([from, to]) => from !== to && usedLevels.includes(from)) }),
      classes: [...new Set(usedLevels.map(getClassName))],
    });
  const toggleLevel = (level: string, isChecked: boolean) => {
    const usedLevels = toggleItem(levels.names.filter(isUsed), level, isChecked);
    const [replacementLevel] = usedLevels.filter((otherLevel) => getClassName(otherLevel) === level);
    // A class that is named for a value which is left out takes the name of one that stays.
    for (const otherLevel of isChecked ? [] : usedLevels)
      if (getClassName(otherLevel) === level) merge.set(otherLevel, replacementLevel);
    applyLevels(usedLevels);
  };
  const renameLevel = (level: string, name: string) => {
    // Naming a value that is left out includes it, since its merge would otherwise have no effect.
    const usedLevels = levels.names.filter((otherLevel) => otherLevel === level || isUsed(otherLevel));
    merge.set(level, name || level);
    applyLevels(usedLevels);
  };
  return (
    <>
      <ClassLineUpTable />
      {canMerge && levels.names.length > 2 && (
        <p class="muted">Untick a value to leave its samples out. Give values the same name to merge them.</p>
      )}
      <div class="levels">
        {levels.names.slice(0, MAX_LEVELS).map((level, i) => (
          <div key={level}>
            <Checkbox checked={isUsed(level)} onChange={(isChecked) => toggleLevel(level, isChecked)}>
              <b>{level}</b> <span class="muted">{formatCount(levels.sizes[i], "sample")}</span>
            </Checkbox>
            {canMerge && levels.names.length > 2 && (
              <TextField
                label={`Class of ${level}`}
                value={getClassName(level)}
                onCommit={(name) => renameLevel(level, name)}
              />
            )}
          </div>
        ))}
      </div>
      <div class="fields">
        {labels.names.length === 2 && (
          <Select
            label="Positive class"
            hint="The rule is stated for this class, and sensitivity refers to it."
            value={labels.names[study.positiveClass]}
            options={labels.names}
            onChange={(positive) => controller.updateChoices({ positive })}
          />
        )}
      </div>
    </>
  );
}
