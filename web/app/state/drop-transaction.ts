// Applies a drop to the state according to its intent. A drop either succeeds as a whole or throws.

import type { NamedBlob } from "../../formats/stored.ts";
import { describeSharedGenes } from "../../import/cohorts/shared-genes.ts";
import type { Document } from "../../import/document.ts";
import { InputError, isRefusal, type SuggestedFix, toInputError } from "../../import/input-error.ts";
import { applyFix } from "../../request/from-flags.ts";
import {
  EMPTY_FILE_SET,
  EMPTY_STATE,
  type FileSet,
  resetTableOptions,
  type State,
  updateFileSet,
} from "./app-state.ts";
import { findCohortDirectory, moveFiles, placeNewCohort, recordRootDirectory } from "./cohort-drops.ts";
import { type Assembler, deriveStudy, precomputeStudy } from "./derive.ts";
import {
  describeDataLoss,
  type FileSetContents,
  findConflictingColumn,
  isTruncatedCopy,
  sharesGenes,
} from "./drop-checks.ts";
import {
  createConfirmOption,
  createRedirectOption,
  createReplaceTarget,
  createTarget,
  type Drop,
  DropQuestion,
  formatFileNames,
  isConfirmed,
  listReplaceTargets,
} from "./drop-intent.ts";
import { createUniqueName, nameDroppedFiles, stripRootDirectory } from "./file-names.ts";
import { assignRoles, findPreviousRoles, getRoles, omitFiles, pruneRoles, type RoleMap } from "./file-roles.ts";
import { buildNewClassNotices, buildOutcomeNotices, buildResetNotices, describeSizeChanges } from "./notices.ts";
import { type Resolution, resolveChoices, resolveRoles, retainOutcome, tryOperation } from "./resolve-choices.ts";
import type { ActionContext, HistoryEntry } from "./workspace.ts";

const listNames = (items: { name: string }[]) => items.map(({ name }) => name);

/** Returns `fileSet` with `fixes` applied. A fix that ignores a whole file removes it. */
export const applyFixes = (fileSet: FileSet, fixes: SuggestedFix[]): FileSet =>
  fixes.reduce(
    (fixedSet, fix) =>
      fix.setting === "ignore" && listNames(fixedSet.files).includes(fix.value)
        ? omitFiles(fixedSet, [fix.value])
        : applyFix(fixedSet, fix),
    fileSet,
  );

/** One attempt at a drop whose operation is `open`, `add` or `replace`. */
export class DropTransaction {
  /** The state that the drop modifies. For a new study it is empty. */
  private readonly baseState: State;
  /** Its files move into a directory when the drop adds a second cohort. */
  private baseFileSet: FileSet;
  private readonly replacedNames: string[];
  private readonly previous: FileSetContents;

  /** @param state The current state, with any model of the same drop already loaded. */
  constructor(
    private readonly context: ActionContext,
    private readonly assembler: Assembler,
    state: State,
    private readonly drop: Drop,
  ) {
    const { intent } = drop;
    const { fileSetKind } = intent;
    const isOpening = intent.operation === "open";
    // Before the first study, the settings of a link and a loaded model are retained.
    const hasStudy = state.study.files.length > 0;
    // A name does not pass from a study whose files were all removed to the next one.
    const retainedState = hasStudy || !state.name ? state : { ...state, name: undefined };
    this.baseState = isOpening && fileSetKind === "study" && hasStudy ? EMPTY_STATE : retainedState;
    const { files, reading, choices } = isOpening ? EMPTY_FILE_SET : state[fileSetKind];
    this.baseFileSet = { files, reading, choices };
    this.replacedNames = intent.operation === "replace" ? intent.fileNames : [];
    const documents = isOpening ? [] : context.snapshot.reads[fileSetKind].documents;
    const study = isOpening || fileSetKind !== "study" ? undefined : context.snapshot.study;
    const assembly = study?.assembly ?? tryOperation(() => assembler.assemble(documents, choices));
    this.previous = { documents, study, assembly };
  }

  /**
   * Returns the state after the drop.
   * @throws A `DropQuestion` if the user must choose how to continue, or an input error if the files cannot be used.
   */
  async run(): Promise<HistoryEntry> {
    const { assembler, previous } = this;
    const { fileSetKind, operation } = this.drop.intent;
    const newFiles = await this.nameFiles();
    const newNames = listNames(newFiles);
    const fileSet = applyFixes(this.insertFiles(newFiles), this.drop.fixes ?? []);
    const { documents } = await this.context.readFiles(fileSet);
    const newDocuments = documents.filter(({ sources }) => sources.some((name) => newNames.includes(name)));
    if (fileSetKind === "study") await precomputeStudy(documents, pruneRoles(fileSet.choices, documents));

    let resolution = this.resolveFileRoles(fileSet, documents, newDocuments);
    if (previous.study) resolution = retainOutcome(assembler, documents, resolution, previous.study, newDocuments);
    const { choices, assembly, resetChoices } = resolution;
    const study = fileSetKind === "study" ? deriveStudy(documents, choices) : undefined;
    // A replacement can also bring further files, such as a corrected sheet with a corrected table.
    const replacedCount = previous.documents.filter((document) => this.isReplaced(document)).length;
    const addsCohort = (assembly?.cohorts?.length ?? 1) > (previous.assembly?.cohorts?.length ?? 1);
    if (newDocuments.length > replacedCount && !addsCohort)
      this.checkColumnConflict(documents, newDocuments, resolution);
    if (operation === "replace") await this.checkDataLoss(newFiles, { documents, assembly, study });

    const [newText, replacedText] = [newNames, this.replacedNames].map(formatFileNames);
    const summary = [
      operation === "replace"
        ? `Replaced ${replacedText}${newText === replacedText ? "" : ` with ${newText}`}.`
        : `Added ${newText}.`,
      ...(assembly && addsCohort && fileSetKind === "study" ? [describeSharedGenes(assembly)] : []),
      ...(previous.study && study && !addsCohort ? describeSizeChanges(previous.study, study) : []),
    ];
    const studyNotices =
      previous.study && study && !addsCohort
        ? [
            ...buildOutcomeNotices(previous.study, study, newDocuments),
            ...buildNewClassNotices(previous.study, study, choices),
          ]
        : [];
    const nextState = updateFileSet(this.baseState, fileSetKind, { ...fileSet, choices });
    const hasOtherTables = operation === "open" || this.listOpenTables().some((table) => this.isReplaced(table));
    return {
      state: fileSetKind === "predict" && hasOtherTables ? resetTableOptions(nextState) : nextState,
      label: operation === "replace" ? `replacing ${replacedText}` : `${operation}ing ${newText}`,
      notices: [
        ...(previous.assembly ? [{ text: summary.join(" ") }] : []),
        ...studyNotices,
        ...buildResetNotices(resetChoices),
      ],
    };
  }

  private isReplaced({ sources }: Document): boolean {
    return sources.every((name) => this.replacedNames.includes(name));
  }

  /** Returns the dropped files under names that no remaining file has. */
  private async nameFiles(): Promise<NamedBlob[]> {
    const { drop, baseFileSet, replacedNames } = this;
    const strippedFiles = stripRootDirectory(drop.files);
    const { documents } = await this.context.readFiles({ ...baseFileSet, files: strippedFiles });
    recordRootDirectory(drop.files);
    const newCohort =
      drop.intent.operation === "add" && placeNewCohort(baseFileSet, this.previous, strippedFiles, documents);
    if (newCohort) {
      this.baseFileSet = newCohort.fileSet;
      return newCohort.newFiles;
    }
    const remainingDocuments = this.previous.documents.filter((document) => !this.isReplaced(document));
    const files = moveFiles(
      nameDroppedFiles(drop.files, strippedFiles, documents, remainingDocuments),
      documents.some(({ isPerSample }) => isPerSample)
        ? ""
        : findCohortDirectory(this.previous.assembly, replacedNames),
    );
    const usedNames = new Set(listNames(baseFileSet.files).filter((name) => !replacedNames.includes(name)));
    const duplicateNames = listNames(files).filter((name) => usedNames.has(name));
    if (duplicateNames.length > 0 && !isConfirmed(drop, "duplicateName")) {
      const { fileSetKind } = drop.intent;
      const subject = duplicateNames.length > 2 ? `${duplicateNames.length} files of these names` : undefined;
      const verb = duplicateNames.length > 1 ? "are" : "is";
      throw new DropQuestion(`${subject ?? formatFileNames(duplicateNames)} ${verb} already open.`, [
        createRedirectOption(drop, createReplaceTarget(fileSetKind, [...replacedNames, ...duplicateNames])),
        createConfirmOption(drop, "duplicateName", "Keep both"),
        createRedirectOption(drop, createTarget(fileSetKind, "open")),
      ]);
    }
    return files.map((file) => {
      const name = createUniqueName(file.name, usedNames);
      usedNames.add(name);
      return name === file.name ? file : { name, source: file.source };
    });
  }

  /** Returns the file set with `newFiles` at the index of the first replaced file, or else at the end. */
  private insertFiles(newFiles: NamedBlob[]): FileSet {
    const { baseFileSet, replacedNames, previous } = this;
    const { files, reading, choices } = omitFiles(baseFileSet, replacedNames);
    const replacedIndex = baseFileSet.files.findIndex(({ name }) => replacedNames.includes(name));
    const mainTable = previous.documents.find(({ name }) => name === previous.assembly?.plan.tables[0].file);
    return {
      files: files.toSpliced(replacedIndex < 0 ? files.length : replacedIndex, 0, ...newFiles),
      reading,
      // The orientation was set for the replaced table.
      choices: mainTable && this.isReplaced(mainTable) ? { ...choices, genesIn: undefined } : choices,
    };
  }

  /** Returns the roles that must not change: those of the open files, and of a replaced file for its replacement. */
  private getExpectedRoles(documents: Document[], newDocuments: Document[]): RoleMap {
    const { previous } = this;
    if (isConfirmed(this.drop, "roleChange")) return new Map();
    const expectedRoles = findPreviousRoles(documents, previous.documents, previous.assembly?.plan);
    const replacedDocuments = previous.documents.filter((document) => this.isReplaced(document));
    const replacedRoles = listNames(replacedDocuments).map((name) => getRoles(previous.assembly?.plan).get(name));
    const role = replacedRoles.includes("expression table") ? "expression table" : replacedRoles[0];
    if (newDocuments.length === 1 && role) expectedRoles.set(newDocuments[0].name, role);
    // A new version of an unused file may be usable, and a fix can ignore a member of an archive.
    for (const { name } of newDocuments) if (expectedRoles.get(name) === "not used") expectedRoles.delete(name);
    for (const { setting, value } of this.drop.fixes ?? []) if (setting === "ignore") expectedRoles.delete(value);
    return expectedRoles;
  }

  /** Resolves the choices so that the open files keep their roles, and throws if the new files get none. */
  private resolveFileRoles(fileSet: FileSet, documents: Document[], newDocuments: Document[]): Resolution {
    const { assembler, previous } = this;
    const choices = pruneRoles(fileSet.choices, documents);
    const expectedRoles = this.getExpectedRoles(documents, newDocuments);
    const newTables = newDocuments.filter(
      (document) => assembler.isTable(document) && !expectedRoles.has(document.name),
    );
    // An unreadable table is reported itself, not as an unused file or as a mismatch of its sample sheet.
    const readError = newTables.every(({ table }) => !table) && newTables[0]?.inputError;
    // A second version of a small table also matches the samples, but must not be joined as their sheet.
    const sameGeneTables = newTables.filter(
      (document) => previous.assembly && sharesGenes(document, previous.assembly),
    );
    let resolution: ReturnType<typeof resolveRoles>;
    try {
      resolution = resolveRoles(assembler, documents, choices, expectedRoles, newTables);
    } catch (error) {
      if (readError) throw toInputError(readError);
      const concernsTable = sameGeneTables.length > 0 || (newTables.length > 0 && this.couldTablesBeSheets(documents));
      throw isRefusal(error) && concernsTable ? this.createUnusedTableQuestion(documents, newTables[0]) : error;
    }
    const newText = formatFileNames(listNames(newDocuments));
    if (previous.assembly && !resolution.assembly) throw new InputError(`There is no expression table in ${newText}.`);

    const roles = getRoles(resolution.assembly?.plan);
    const areUnused = (candidates: Document[]) =>
      candidates.length > 0 && candidates.every(({ name }) => roles.get(name) === "not used");
    if (readError && areUnused(newTables.slice(0, 1))) throw toInputError(readError);
    if (!previous.assembly) return resolution;
    // A workbook may hold unrelated worksheets beside the one that is needed.
    const standaloneTables = newTables.filter(({ worksheets = [] }) => worksheets.length <= 1);
    const hasTableAsSheet = sameGeneTables.some(({ name }) => roles.get(name) === "sample sheet");
    if (hasTableAsSheet || areUnused(standaloneTables) || (newTables.length > 0 && areUnused(newDocuments))) {
      const { joinError } = resolution;
      if (joinError instanceof InputError && joinError.fixes.some(({ setting }) => setting !== "ignore"))
        throw joinError;
      throw this.createUnusedTableQuestion(documents, newTables[0], joinError);
    }
    if (areUnused(newDocuments)) {
      // Assigning the role makes the assembly report why the files do not match.
      const sheetRoles: RoleMap = new Map(newDocuments.map(({ name }) => [name, "sample sheet"]));
      assembler.assemble(documents, assignRoles(resolution.choices, sheetRoles));
      throw new InputError(`Nothing in ${newText} matches the samples or genes that are open.`);
    }
    return resolution;
  }

  private listOpenTables(): Document[] {
    const roles = getRoles(this.previous.assembly?.plan);
    return this.previous.documents.filter(({ name }) => roles.get(name) === "expression table");
  }

  /** Whether the open tables would be detected as sheets among `documents`, as a numeric sheet that was opened alone is. */
  private couldTablesBeSheets(documents: Document[]): boolean {
    const resolution = tryOperation(() => resolveChoices(this.assembler, documents, this.baseFileSet.choices));
    const roles = getRoles(resolution?.assembly?.plan);
    const tables = this.listOpenTables();
    return tables.length > 0 && tables.every(({ name }) => roles.get(name) === "sample sheet");
  }

  private createUnusedTableQuestion(documents: Document[], newTable: Document, joinError?: Error): DropQuestion {
    const { drop, previous } = this;
    const { fileSetKind } = drop.intent;
    const tables = this.listOpenTables();
    const couldBeSheets =
      !(previous.assembly && sharesGenes(newTable, previous.assembly)) && this.couldTablesBeSheets(documents);
    const roleChangeLabel = `Use ${formatFileNames(listNames(tables))} as its sample sheet`;
    return new DropQuestion(
      joinError?.message ??
        `${newTable.name} cannot join the open table: only a table of the same genes and other samples can, or another study with its sample sheet.`,
      [
        ...(couldBeSheets ? [createConfirmOption(drop, "roleChange", roleChangeLabel)] : []),
        ...[...listReplaceTargets(fileSetKind, tables), createTarget(fileSetKind, "open")].map((target) =>
          createRedirectOption(drop, target),
        ),
      ],
    );
  }

  private checkColumnConflict(documents: Document[], newDocuments: Document[], { choices }: Resolution): void {
    const { drop } = this;
    if (isConfirmed(drop, "conflictingColumn")) return;
    const conflict = findConflictingColumn(this.assembler, this.previous, documents, newDocuments, choices);
    if (!conflict) return;
    const { sources } = conflict.sheet;
    // Replacing an archive or a workbook would also remove its other documents.
    const isSoleDocument = this.previous.documents.filter((other) => other.sources[0] === sources[0]).length === 1;
    const replaceTarget = createReplaceTarget(drop.intent.fileSetKind, [...this.replacedNames, ...sources]);
    throw new DropQuestion(conflict.message, [
      ...(isSoleDocument ? [createRedirectOption(drop, replaceTarget)] : []),
      createConfirmOption(drop, "conflictingColumn", "Keep both"),
    ]);
  }

  private async checkDataLoss(newFiles: NamedBlob[], next: FileSetContents): Promise<void> {
    const { drop, replacedNames } = this;
    if (isConfirmed(drop, "dataLoss")) return;
    const options = [createConfirmOption(drop, "dataLoss", "Replace anyway")];
    const replacedFiles = this.baseFileSet.files.filter(({ name }) => replacedNames.includes(name));
    for (const file of newFiles) {
      const original = replacedFiles.find(({ name }) => name === file.name || replacedFiles.length === 1);
      if (original && (await isTruncatedCopy(file, original)))
        throw new DropQuestion(
          `The new ${file.name} looks cut off: it is only the beginning of the open ${original.name}.`,
          options,
        );
    }
    const loss = describeDataLoss(this.previous, next);
    if (loss) throw new DropQuestion(`With the new ${formatFileNames(listNames(newFiles))}, ${loss}.`, options);
  }
}
