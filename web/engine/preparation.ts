// Prepares a study for jobs: transforms each table, and decides the strata and the groups from the values.

import { findGeneRows } from "../import/assemble/genes.ts";
import { joinGroupings, listCohortStudies } from "../import/cohorts/cohort-studies.ts";
import { listTableParts } from "../import/cohorts/table-parts.ts";
import { InputError } from "../import/input-error.ts";
import { LIMITS } from "../import/limits.ts";
import { addFindings } from "../import/setup/findings.ts";
import type { Study } from "../import/setup/study.ts";
import type { Core } from "./core.ts";
import type { Dataset, RequestedScaling } from "./dataset.ts";
import { createDesign } from "./design.ts";
import type { PreparedStudy } from "./engine.ts";
import { omitFailedSamples } from "./failed-samples.ts";
import type { TaskOptions } from "./pool.ts";
import { findPreset, isLogged } from "./scales.ts";
import type { Settings } from "./settings.ts";
import { checkSharedSamples } from "./shared-samples.ts";
import { standardiseStudy } from "./standardisation.ts";
import {
  applyStrataGroups,
  detectStrata,
  findTinyStrata,
  isGivenSplit,
  type StrataDecision,
} from "./strata-detection.ts";
import { completeGroups } from "./subjects.ts";
import { detectTableScales, type GetDataset, getPartDataset, resolveTableTransforms } from "./table-scales.ts";
import { Transform } from "./types.ts";

function resolveScaling(
  { transform, floor, ceiling, normalise: requestedNormalisation, preset }: Settings,
  { assembly: { housekeeping }, automaticTransform, findings }: Study,
): RequestedScaling {
  const normalise =
    requestedNormalisation === "auto" ? (housekeeping.length > 0 ? "housekeeping" : "none") : requestedNormalisation;
  const presetScaling = findPreset({ preset })?.scaling;
  const isStored = transform === "auto" && !findings?.tableScales;
  const storedTransform = Transform.find((name) => isStored && name === automaticTransform);
  if (!presetScaling) return { transform: storedTransform ?? transform, floor, ceiling, normalise };
  if (transform !== "auto" && transform !== presetScaling.transform)
    throw new InputError(`The preset ${preset} takes its own logarithm. Leave the transform on auto.`);
  return {
    transform: presetScaling.transform,
    floor: floor ?? presetScaling.floor,
    ceiling: ceiling ?? presetScaling.ceiling,
    normalise,
  };
}

const canAnalyse = ({ labels, samples }: Study) => labels.names.length > 1 && samples.length <= LIMITS.maxSamples;

/** One run of `Engine.prepare`. */
export class Preparation {
  private readonly scaling: RequestedScaling;
  private readonly taskOptions: TaskOptions;

  constructor(
    private readonly core: Core,
    private readonly getDataset: GetDataset,
    private readonly requestedStudy: Study,
    private readonly settings: Settings,
    taskOptions?: TaskOptions,
  ) {
    this.scaling = resolveScaling(settings, requestedStudy);
    this.taskOptions = { priority: -1, ...taskOptions };
  }

  /** @throws An input error if no sample is left, or a setting does not suit the study. */
  async run(): Promise<PreparedStudy> {
    const { requestedStudy, scaling, taskOptions } = this;
    if (requestedStudy.samples.length === 0)
      throw new InputError("No sample is left. Choose other classes, or exclude fewer samples.");
    const tableScales = await detectTableScales(requestedStudy, scaling, this.getDataset, taskOptions);
    const scaledStudy = tableScales ? addFindings(requestedStudy, { tableScales }) : requestedStudy;
    const decision = await this.decideStrata(
      scaledStudy.isRestored
        ? scaledStudy
        : await omitFailedSamples(scaledStudy, this.findHousekeepingGenes() ?? [], () =>
            this.listSampleTransforms(scaledStudy),
          ),
    );
    const preparedStudy = standardiseStudy(await this.transformStudy(decision.study));
    const { study, replicates } = await this.groupSamples(decision.study, preparedStudy.dataset);
    return { ...preparedStudy, study: applyStrataGroups({ ...decision, study }), replicates };
  }

  /** Returns the transformed values of the samples of `study`. */
  private getStudyDataset({ assembly, includedSampleIndices: samples, findings }: Study): Dataset {
    if (!findings?.tableScales) return this.getDataset({ assembly, samples }, this.scaling);
    const { transform, tableTransforms } = resolveTableTransforms(findings.tableScales);
    return this.getDataset({ assembly, samples, tableTransforms }, { ...this.scaling, transform });
  }

  /** The rows by which each sample is normalised; undefined for any other normalisation. */
  private findHousekeepingGenes(): number[] | undefined {
    const { genes, housekeeping } = this.requestedStudy.assembly;
    const names = this.settings.housekeeping.length > 0 ? this.settings.housekeeping : housekeeping;
    return this.scaling.normalise === "housekeeping" ? findGeneRows(genes, names) : undefined;
  }

  /** The transform of each sample of `study`: that of its table. */
  private async listSampleTransforms(study: Study): Promise<Transform[]> {
    const dataset = this.getStudyDataset(study);
    const { transform } = await dataset.getSummary(this.taskOptions);
    const parts = listTableParts(study.assembly);
    return study.includedSampleIndices.map(
      (sampleIndex) =>
        dataset.subset.tableTransforms?.[parts.findLastIndex(({ sampleStart }) => sampleStart <= sampleIndex)] ??
        transform,
    );
  }

  private async decideStrata(initialStudy: Study): Promise<StrataDecision> {
    const { core, settings, taskOptions } = this;
    if (!initialStudy.grouping.isProvisional || !canAnalyse(initialStudy)) return { study: initialStudy };
    const checkCohorts = (study: Study) => checkSharedSamples(study, this.getStudyDataset(study), taskOptions);
    const hasOwnScales = initialStudy.findings?.tableScales !== undefined;
    const study = hasOwnScales ? await checkCohorts(initialStudy) : initialStudy;
    if (study.strata && isGivenSplit(study, study.strata, settings)) {
      const strataFact = {
        basis: "evident",
        evidence: "A column that is the given split is not also the strata.",
      } as const;
      return { study: addFindings({ ...study, strata: undefined }, { strataFact }) };
    }
    if (study.requestedStrata !== undefined) return { study, groups: findTinyStrata(study) };
    const decision = await detectStrata(study, { core, settings, dataset: this.getStudyDataset(study), taskOptions });
    // Tables of one study that turn out to differ were not searched for shared samples as one matrix would be.
    const needsCheck = !hasOwnScales && !decision.groups && study.assembly.sourceTables.length > 1;
    return needsCheck && decision.study.strata ? { study: await checkCohorts(decision.study) } : decision;
  }

  private async transformStudy(study: Study): Promise<PreparedStudy> {
    const { scaling, settings, taskOptions } = this;
    const { findings } = study;
    const { preset, maxMissing, mostVariable, minFold } = settings;
    const housekeeping = this.findHousekeepingGenes();
    const excludedGenes =
      settings.excludedGenes.length > 0 ? findGeneRows(study.assembly.genes, settings.excludedGenes) : undefined;
    if (excludedGenes?.length === study.assembly.genes.ids.length)
      throw new InputError("Every gene is excluded. Restore at least one.");
    const dataset = this.getStudyDataset(study);
    const pendingSummary = dataset.getSummary(taskOptions);
    if (!study.strata) dataset.preloadSecondWorker({ priority: 0, signal: taskOptions.signal });
    const { summary: joinedSummary, transform } = await pendingSummary;
    const scales = [...new Set(findings?.tableScales?.map(({ scale }) => scale))];
    const summary =
      scales.length > 0
        ? {
            ...joinedSummary,
            scale: scales.length > 1 ? ("logged" as const) : scales[0],
            mayBeCycleThresholds: undefined,
          }
        : joinedSummary;
    const isLinear = transform === "none" && !isLogged(summary.scale) && !dataset.subset.tableTransforms;
    const logBase = isLinear ? 0 : transform === "log10" ? 10 : 2;
    const preprocessing = {
      ...scaling,
      transform,
      preset,
      maxMissing,
      mostVariable,
      minFold,
      logBase,
      housekeeping,
      excludedGenes,
    };
    return { study, replicates: [], dataset, summary, preprocessing };
  }

  /** Finds the replicates and completes the groups: of each cohort alone, in its own table, if there are cohorts. */
  private async groupSamples(study: Study, dataset: Dataset): Promise<Pick<PreparedStudy, "study" | "replicates">> {
    const { taskOptions } = this;
    if (!canAnalyse(study)) return { study, replicates: [] };
    const canGroup = study.labels.names.length <= LIMITS.maxClasses;
    if (!study.assembly.cohorts) {
      const { value: replicates } = await dataset.run("findReplicates", createDesign(study), taskOptions);
      return { study: canGroup ? await completeGroups(study, dataset, replicates, taskOptions) : study, replicates };
    }
    const { isAutomatic, isProvisional, confoundingBatchColumn } = study.grouping;
    const cohorts = await Promise.all(
      listCohortStudies(study).map(async ({ study: cohortStudy, joinedIndices, cohort }) => {
        const cohortDataset = getPartDataset(study, cohort, this.scaling, this.getDataset);
        const grouped = await this.groupSamples(
          isAutomatic && isProvisional
            ? cohortStudy
            : { ...cohortStudy, grouping: { ...cohortStudy.grouping, isProvisional: false } },
          cohortDataset,
        );
        return { ...grouped, joinedIndices, cohort };
      }),
    );
    const replicates = cohorts.flatMap((cohort) =>
      cohort.replicates.map((set) => set.map((i) => cohort.joinedIndices[i])),
    );
    if (!canGroup) return { study, replicates };
    if (!isAutomatic || !isProvisional)
      return { study: await completeGroups(study, dataset, [], taskOptions), replicates };
    const groupedStudy = joinGroupings(study, cohorts);
    const grouping = { ...groupedStudy.grouping, ...(confoundingBatchColumn && { confoundingBatchColumn }) };
    return { study: { ...groupedStudy, grouping }, replicates };
  }
}
