// The items of the REMARK and TRIPOD+AI checklists that a report supplies, and those that its author must write.

import type { Study } from "../import/setup/study.ts";
import type { TextTable } from "./tables.ts";

export const CHECKLIST_SOURCES =
  "Item numbers are those of REMARK (Altman et al. 2012, PLoS Med 9:e1001216), for prognostic markers, and of TRIPOD+AI (Collins et al. 2024, BMJ 385:e078378), for prediction models. Use the checklist that your journal requires.";

/** The titles of the report's sections that the checklist refers to. */
export const SECTION_TITLES = {
  samples: "Samples",
  model: "Full model",
  methods: "Methods",
  reproduction: "Reproducing this analysis",
};

/** What a report holds. */
export interface ReportContents {
  study: Study;
  /** A marker that was fixed in advance, as opposed to a rule that was fitted. */
  isFixedMarker: boolean;
  hasClinicalVariables: boolean;
  hasMarkerRelation: boolean;
  /** The title of the section that states the model completely, if one does. */
  modelSection?: string;
  hasPerformance: boolean;
  hasIntervals: boolean;
  hasCalibration: boolean;
  /** Whether it has a regression or a test that adjusts for covariates. */
  hasAdjustment: boolean;
}

type Item = [topic: string, remarkItems: string, tripodItems: string, text: string];

function listSuppliedItems(contents: ReportContents): (Item | false | undefined)[] {
  const { study, isFixedMarker, hasPerformance, hasAdjustment } = contents;
  const { samples, methods, reproduction } = SECTION_TITLES;
  const resultsText = "Results";
  return [
    ["Coding of the outcome", "7", "8a", methods],
    [
      "Candidate predictors and preprocessing",
      isFixedMarker ? "8, 11" : "8",
      isFixedMarker ? "7, 12b" : "7, 9a, 12b",
      methods,
    ],
    ["Missing values and their handling", "10, 13", "11, 20b", `${samples}; ${methods}`],
    isFixedMarker
      ? ["Statistical methods, and how the score was calculated", "10", "12e, 12g", methods]
      : ["Model building, cut-off, validation and measures", "10, 11, 18", "12a, 12c, 12e, 15", methods],
    ["Flow of samples, and numbers with each outcome", "12", "20a, 21", samples],
    study.labels.times && ["Median follow-up", "6", "20a", samples],
    contents.hasClinicalVariables && ["Characteristics in the sample sheet", "13", "20b", samples],
    contents.hasMarkerRelation && ["Relation of the marker to the clinical variables", "14", "–", samples],
    contents.modelSection ? ["The full model", "–", "22", contents.modelSection] : undefined,
    hasPerformance && [
      `Performance of the marker${contents.hasIntervals ? ", with 95% CIs" : ""}`,
      "15",
      "23a",
      resultsText,
    ],
    hasAdjustment &&
      (isFixedMarker
        ? ["Multivariable regression, with 95% CIs", "16, 17", "–", resultsText]
        : ["Value added to the covariates", "18", "12e", resultsText]),
    hasPerformance &&
      study.strata && [`Heterogeneity by ${study.strata.kind}`, "18", "12d, 23b", `${resultsText}; ${methods}`],
    ["Software, command and input checksums", "10", "18f", reproduction],
  ];
}

function listAuthorItems(contents: ReportContents): (Item | false | undefined)[] {
  const { study, isFixedMarker, hasAdjustment } = contents;
  const hasMedianFollowUp = study.labels.times !== undefined;
  return [
    [
      "Title, abstract and aims",
      "1",
      "1–4",
      "The clinical context, the intended use, known health inequalities, and which hypotheses were stated beforehand.",
    ],
    [
      "Patients",
      "2, 3, 6",
      "5, 6",
      `Their source, setting, eligibility and treatment, the study design, and the dates of recruitment${hasMedianFollowUp ? " and of the end of follow-up" : " and any follow-up"}.`,
    ],
    [
      "Specimens and assay",
      "4, 5",
      "7, 9b, 9c",
      "The material and its storage, the platform and protocol, quality control, any processing before this analysis, and blinding to the outcome.",
    ],
    [
      "Definition of the outcome",
      "7",
      "8",
      `Its clinical definition${study.followUp ? " and time origin" : ""}, who assessed it, when, and whether they were blinded.`,
    ],
    ["Sample size", "9", "10", "How it was decided, and why it suffices."],
    [
      "Other analyses",
      "8, 18",
      "9a",
      "Any other outcomes, genes, samples or settings that you tried. This report covers one analysis, and does not correct for others.",
    ],
    !contents.hasClinicalVariables
      ? [
          "Characteristics",
          "13, 14",
          "20b",
          "Age, sex and the standard prognostic variables, and their relation to the marker. Add them to the sample sheet to get these tables.",
        ]
      : !contents.hasMarkerRelation && [
          "Relation of the marker to the clinical variables",
          "14",
          "–",
          "This is tabulated only for a rule with a single cut-off.",
        ],
    !contents.modelSection && [
      "The full model",
      "–",
      "22",
      "It is not written out here. Save the model file, and publish it with the paper.",
    ],
    !contents.hasIntervals && [
      "Confidence intervals",
      "15",
      "23a",
      isFixedMarker
        ? "Test the marker in samples that played no part in selecting it."
        : "This analysis has none for the rule. Add repeated k-fold cross-validation.",
    ],
    !isFixedMarker
      ? [
          "Adjusted effect, with 95% CIs",
          "16, 17",
          "–",
          "An effect is inflated in the samples that selected the gene. Test the marker in another cohort, with the standard variables as covariates.",
        ]
      : !hasAdjustment && [
          "Adjusted effect, with 95% CIs",
          "16, 17",
          "–",
          "Name the standard prognostic variables as covariates to get the regression table.",
        ],
    [
      "Other variables and subgroups",
      "15",
      "14, 23a",
      "The univariable effect of each clinical variable, performance in key subgroups, and how fairness was addressed.",
    ],
    [
      contents.hasCalibration ? "Clinical utility" : "Calibration and clinical utility",
      "–",
      "12e, 13, 15",
      `${contents.hasCalibration ? "It was" : "They were"} not assessed. Give the clinical reason for any cut-off. No class was oversampled or undersampled.`,
    ],
    [
      "Development and evaluation data",
      "–",
      "12f, 16, 20c, 24",
      "If the model is evaluated in other data: how those differ, and any updating of the model.",
    ],
    [
      "Ethics and open science",
      "–",
      "17–19",
      "Approval and consent, funding, conflicts of interest, protocol, registration, access to data and code, and patient involvement.",
    ],
    ["Discussion", "19, 20", "25–27", "Interpretation, limitations, use in practice and further research."],
  ];
}

/** Builds the tables of the items that a report with `contents` supplies, and of those that it leaves to its author. */
export function buildChecklistTables(contents: ReportContents): Record<"suppliedItems" | "authorItems", TextTable> {
  const buildTable = (lastHeading: string, items: (Item | false | undefined)[]) => ({
    header: ["Topic", "REMARK", "TRIPOD+AI", lastHeading],
    rows: items.flatMap((item) => (item ? [item] : [])),
  });
  return {
    suppliedItems: buildTable("Where", listSuppliedItems(contents)),
    authorItems: buildTable("What to add", listAuthorItems(contents)),
  };
}
