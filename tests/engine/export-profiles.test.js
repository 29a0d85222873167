// Each export profile on a small file in its program's layout, with the exact matrix that it must give.
import { expect, test } from "vitest";
import { createWorkbook } from "./format-fixtures.js";
import { formatRows, readFixed, readStudy } from "./reading-support.js";
import { startSharedEngine } from "./support.js";

const engine = await startSharedEngine();

/** Sample, target and Ct of each well. S2's target B has one replicate without a signal, and S3's has two. */
const WELLS = [
  ["S1", "A", 20],
  ["S1", "A", 21],
  ["S1", "B", 30],
  ["S1", "B", 31],
  ["S2", "A", 22],
  ["S2", "A", 23],
  ["S2", "B", 35],
  ["S2", "B", null],
  ["S3", "A", 24],
  ["S3", "A", 25],
  ["S3", "B", null],
  ["S3", "B", null],
];
const QPCR_STUDY = { scale: "ct", samples: ["S1", "S2", "S3"], values: { A: [20.5, 22.5, 24.5], B: [30.5, 35, 40] } };

const listQuantStudioRows = (wells, ctHeading = "CT") => [
  ["Well", "Well Position", "Omit", "Sample Name", "Target Name", "Task", "Reporter", ctHeading, "Ct Mean", "Quantity"],
  ...[
    ...wells.map(([sample, target, ct]) => ["false", sample, target, "UNKNOWN", "FAM", ct ?? "Undetermined", 1, 2]),
    ["true", "S1", "A", "UNKNOWN", "FAM", 39, 1, 2],
    ["false", "", "A", "NTC", "FAM", "Undetermined", "", ""],
    ["false", "1e6", "A", "STANDARD", "FAM", 12, 12, 1e6],
  ].map((cells, i) => [i + 1, `A${i + 1}`, ...cells]),
];
const FLUORESCENCE = [
  ["Well", "Cycle", "Target Name", "Rn", "Delta Rn"],
  ...Array.from({ length: 200 }, (_, i) => [1 + (i % 10), 1 + Math.floor(i / 10), "A", i / 7, i / 9]),
];
const FOOTER = [[], ["Analysis Type", "Singleplex"], ["Endogenous Control", "A"], ["RQ Min/Max Confidence Level", 95]];
const formatCfx = (wells) =>
  formatRows(
    [
      ["", "Well", "Fluor", "Target", "Content", "Sample", "Cq", "Cq Mean", "Set Point"],
      ...wells.map(([sample, target, ct], i) => [
        "",
        `A${i}`,
        "SYBR",
        target,
        `Unkn-0${sample[1]}`,
        sample,
        ct ?? "NaN",
        0,
        60,
      ]),
      ["", "H12", "SYBR", wells[0][1], "NTC-01", "NTC", "NaN", 0, 60],
    ],
    ",",
  );
const formatLightCycler = (wells, getName) =>
  formatRows([
    ["Experiment: test  Selected Filter: SYBR Green I"],
    ["Include", "Color", "Pos", "Name", "Cp", "Concentration", "Standard", "Status"],
    ...wells.map((well, i) => ["True", 255, `A${i + 1}`, getName(well), well[2] ?? "", "", 0, ""]),
    ["True", 255, "H11", `Sample ${wells.length + 1}`, "", "", 0, ""],
    ["False", 255, "H12", getName(wells[0]), 5, "", 0, ""],
  ]);
const selectTarget = (target) => WELLS.filter((well) => well[1] === target);

test.each(
  Object.entries({
    "QuantStudio text": {
      "run.txt": formatRows([
        ["* Block Type = 96"],
        [],
        ["[Amplification Data]"],
        ...FLUORESCENCE,
        [],
        ["[Results]"],
        ...listQuantStudioRows(WELLS),
        [],
        ["[Melt Curve Raw Data]"],
        ...FLUORESCENCE,
      ]),
    },
    "a StepOne workbook": {
      "run.xlsx": await createWorkbook({
        "Amplification Data": FLUORESCENCE,
        Results: [["Block Type", "96"], [], ...listQuantStudioRows(WELLS, "Cт"), ...FOOTER],
      }),
    },
    "QuantStudio with one file a gene": Object.fromEntries(
      ["A", "B"].map((target) => [`${target}1.csv`, formatRows(listQuantStudioRows(selectTarget(target)), ",")]),
    ),
    "CFX plates that split a sample": { "1.csv": formatCfx(WELLS.slice(0, 7)), "2.csv": formatCfx(WELLS.slice(7)) },
    "LightCycler with one file a gene": Object.fromEntries(
      ["A", "B"].map((target) => [`${target}.txt`, formatLightCycler(selectTarget(target), ([sample]) => sample)]),
    ),
    Fluidigm: {
      "chip.csv": formatRows(
        [
          ["Export Type", "Table Results"],
          [],
          ["Chamber", "Sample", "Sample", "Sample", "FAM-MGB", "FAM-MGB", "Ct", "Ct"],
          ["ID", "Name", "Type", "rConc", "Name", "Type", "Value", "Call"],
          ...WELLS.map(([sample, target, ct], i) => [
            `S-A${i}`,
            sample,
            "Unknown",
            1,
            target,
            "Test",
            ct ?? 999,
            ct ? "Pass" : "Fail",
          ]),
          ["S-A90", "S1", "Unknown", 1, "A", "Test", 3, "Fail"],
          ["S-A91", "H2O", "NTC", 1, "A", "Test", 999, "Fail"],
        ],
        ",",
      ),
    },
    "a long table with 0 for no signal": {
      "ct.tsv": formatRows([["Sample", "Gene", "Cq"], ...WELLS.map((well) => well.with(2, well[2] ?? 0))]),
    },
    "replicates side by side": {
      "ct.tsv": formatRows([
        ["Sample", "Gene", "Ct1", "Ct2"],
        ...WELLS.flatMap(([sample, target, ct], i) =>
          i % 2 ? [] : [[sample, target, ct ?? "No Ct", WELLS[i + 1][2] ?? "No Ct"]],
        ),
      ]),
    },
    "a sample written once for its rows": {
      "ct.tsv": formatRows([
        ["Sample", "Target", "Ct"],
        ...WELLS.map(([sample, target, ct], i) => [i % 4 ? "" : sample, target, ct ?? 999]),
      ]),
    },
    "targets that span their replicates": {
      "ct.tsv": formatRows([
        ["", "A", "", "B", ""],
        ["Sample", "Ct 1", "Ct 2", "Ct 1", "Ct 2"],
        ...[0, 4, 8].map((start) => [
          WELLS[start][0],
          ...WELLS.slice(start, start + 4).map((well) => well[2] ?? "Undetermined"),
        ]),
      ]),
    },
    "a wide table with 999": {
      "ct.tsv": formatRows([
        ["Target", "S1", "S2", "S3"],
        ["A", 20.5, 22.5, 24.5],
        ["B", 30.5, 35, 999],
      ]),
    },
  }),
)("%s gives the mean Ct of each sample and target", async (_, files) => {
  expect(await readStudy(engine, files)).toMatchObject(QPCR_STUDY);
});

test("blocks that stand side by side keep their own targets", async () => {
  const rows = [1, 2, 3, 4, 5, 6].map((i) => [`S${i}`, "UBC", 20 + i / 8, "CRC1", 25 + i / 4]);
  const files = { "t.tsv": formatRows([["Sample", "Target", "Cq Mean", "Target", "Cq Mean"], ...rows]) };
  expect((await readStudy(engine, files)).values).toEqual({
    UBC: rows.map((row) => row[2]),
    CRC1: rows.map((row) => row[4]),
  });
});

test("a long table with replicates is known by its structure, and -1 is not detected", async () => {
  const wells = [...WELLS, ...WELLS.slice(0, 4).map((well) => well.with(0, "S4"))];
  const rows = [["Probe", "Gen", "Ct-Wert"], ...wells.map((well) => well.with(2, well[2] ?? -1))];
  expect((await readStudy(engine, { "t.tsv": formatRows(rows) })).values.B).toEqual([30.5, 35, 40, 30.5]);
});

test("-1 among values in the range of cycles is not detected, also beside missing values", async () => {
  const rows = [
    ["Target", "S1", "S2", "S3"],
    ["A", 20.123456789, "NA", 24.5],
    ["B", 30.5, 35, -1],
  ];
  expect(await readStudy(engine, { "t.tsv": formatRows(rows) })).toMatchObject({
    scale: "ct",
    values: { B: [30.5, 35, 40] },
  });
});

test("zeros far below values in the range of cycles get a question", async () => {
  const rows = [
    ["Target", "S1", "S2", "S3"],
    ["A", 20.5, 22.5, 24.5],
    ["B", 30.5, 35, 0],
  ];
  expect(await readFixed(engine, { "t.tsv": formatRows(rows) }, /What does 0 mean/)).toMatchObject(QPCR_STUDY);
});

test("a qPCR export declares its endogenous control and its control wells", async () => {
  const { table } = await readStudy(engine, { "run.csv": formatRows([...listQuantStudioRows(WELLS), ...FOOTER], ",") });
  expect(table).toMatchObject({ housekeeping: ["A"], controlSamples: ["NTC", "1e6"], rows: { fields: [] } });
});

test("LightCycler names that may hold the target get a question", async () => {
  const files = { "run.txt": formatLightCycler(WELLS, ([sample, target]) => `${sample} ${target}`) };
  expect(await readFixed(engine, files, /may include them/)).toMatchObject(QPCR_STUDY);
});

test("raw fluorescence is rejected", async () => {
  await expect(readStudy(engine, { "run.txt": formatRows(FLUORESCENCE) })).rejects.toThrow(/raw fluorescence/);
});

test.each([
  ["Delta Ct", "ct"],
  ["ΔCq", "ct"],
  ["-dCt", "logged"],
])("a zero under %s is a value, and the scale is %s", async (heading, scale) => {
  const rows = ["S1", "S2", "S3"].flatMap((sample, i) => [
    [sample, "A", i],
    [sample, "B", 5 - i],
  ]);
  const study = await readStudy(engine, { "d.tsv": formatRows([["Sample", "Target", heading], ...rows]) });
  expect(study).toMatchObject({ scale, values: { A: [0, 1, 2] } });
});

test("a long table's class column survives another letter case, and a name under two treatments is two samples", async () => {
  const rows = WELLS.flatMap((well, i) => [
    [...well.with(2, 20), i ? "control" : "CONTROL"],
    [...well.with(2, 30), "drug"],
  ]);
  const study = await readStudy(engine, { "ct.tsv": formatRows([["Sample", "Gene", "Ct", "Treatment"], ...rows]) });
  expect(study.values.A).toEqual([20, 30, 20, 30, 20, 30]);
  expect(study.columns.Treatment.map((value) => value.toLowerCase())).toEqual(
    Array(3).fill(["control", "drug"]).flat(),
  );
});

const PROTEINS = { samples: ["S1", "S2", "S3"], values: { P1: [11, 12, 13], P2: [21, Number.NaN, 23] } };
const listProteinRows = (missingText, getAnnotations) => [
  ["P1", ...getAnnotations(1), 11, 12, 13],
  ["P2", ...getAnnotations(2), 21, missingText, 23],
];
const listLongRows = (missingText, getRow) =>
  listProteinRows(missingText, () => []).flatMap(([protein, ...values]) =>
    values.map((value, i) => getRow(`S${i + 1}`, protein, value)),
  );
const listHeadings = (template) => PROTEINS.samples.map((sample) => template.replace("$", sample));

test.each(
  Object.entries({
    "Olink, long": [
      ["SampleID", "SampleType", "OlinkID", "Assay", "Count", "NPX", "SampleQC"],
      ...listLongRows(7, (sample, protein, value) => [
        sample,
        "SAMPLE",
        `OID${protein[1]}`,
        protein,
        90 * value,
        value,
        value === 7 ? "FAIL" : "PASS",
      ]),
      ["PC1", "PLATE_CONTROL", "OID1", "P1", 5, 5, "PASS"],
    ],
    "Olink, wide": [
      ["NPX data"],
      ["Assay", "P1", "P2", "Inc Ctrl 1", "Plate ID"],
      ["OlinkID", "OID1", "OID2", "", ""],
      [],
      ...[
        ["S1", 11, 21],
        ["CONTROL_SAMPLE 1", 1, 2],
        ["S2", 12, "No Data"],
        ["S3", 13, 23],
      ].map((row) => [...row, 9, "plate1"]),
      [],
      ["LOD", 1, 1, 1, ""],
    ],
    "DIA-NN, wide": [
      ["Protein.Group", "Genes", "First.Protein.Description", "N.Sequences", ...listHeadings("D:\\raw\\$.raw")],
      ...listProteinRows("", (i) => [`G${i}`, "", i]),
    ],
    "DIA-NN, long": [
      ["Run", "Protein.Group", "PG.MaxLFQ", "RT"],
      ...[1, 2].flatMap((time) => listLongRows(0, (...cells) => [...cells, time])),
    ],
    "Spectronaut, wide": [
      ["PG.ProteinGroups", "PG.Qvalue", ...listHeadings("[1] $.raw.PG.Quantity")],
      ...listProteinRows("Filtered", () => [0.01]),
    ],
    "Spectronaut, long": [
      ["R.FileName", "PG.ProteinGroups", "PG.Quantity"],
      ...listLongRows("Filtered", (...cells) => cells),
    ],
    FragPipe: [
      ["Protein ID", "Entry Name", ...listHeadings("$ Spectral Count"), ...listHeadings("$ MaxLFQ Intensity")],
      ...listProteinRows(0, (i) => [`E${i}`, 1, 2, 3]),
    ],
  }),
)("%s gives the quantities", async (_, rows) => {
  expect(await readStudy(engine, { "report.txt": formatRows(rows) })).toMatchObject(PROTEINS);
});

test.each([
  [
    "MaxQuant TMT",
    "Protein IDs",
    ["Reporter intensity count", "Reporter intensity corrected"].flatMap((measure) =>
      [1, 2, 3].map((i) => `${measure} ${i}`),
    ),
  ],
  [
    "Proteome Discoverer",
    "Accession",
    ["Abundance", "Abundances (Normalized)"].flatMap((measure) => [1, 2, 3].map((i) => `${measure}: F${i}: Sample`)),
  ],
])("%s gives the preferred measure", async (_, idHeading, headings) => {
  const study = await readStudy(engine, {
    "p.txt": formatRows([[idHeading, ...headings], ...listProteinRows(0, () => [1, 2, 3])]),
  });
  expect(study.values).toEqual(PROTEINS.values);
});

test("an ADAT gives its samples and proteins, without calibrators or control probes", async () => {
  const rows = [
    ["^ROW_DATA"],
    ["!Name", "PlateId", "SampleId", "SampleType", "Age"],
    ["^TABLE_BEGIN"],
    ["", "", "", "", "SeqId", "1-1", "2-2", "3-3"],
    ["", "", "", "", "EntrezGeneSymbol", "G1", "G2", ""],
    ["", "", "", "", "Type", "Protein", "Protein", "Spuriomer"],
    ["PlateId", "SampleId", "SampleType", "Age", "", "", "", ""],
    ["p", "S1", "Sample", 50, "", 1.5, 2.5, 9],
    ["p", "C", "Calibrator", "", "", 9, 9, 9],
    ["p", "S2", "Sample", 60, "", 3.5, 4.5, 9],
  ];
  expect(await readStudy(engine, { "a.adat": formatRows(rows) })).toMatchObject({
    values: { "1-1": [1.5, 3.5], "2-2": [2.5, 4.5] },
    symbols: ["G1", "G2"],
    columns: { Age: ["50", "60"] },
  });
});

test("an mwTab file gives its table, factors and subjects", async () => {
  const rows = [
    ["#METABOLOMICS WORKBENCH"],
    ...PROTEINS.samples.map((sample, i) => [
      "SUBJECT_SAMPLE_FACTORS  ",
      `M${i >> 1}`,
      sample,
      `Diet:d${i % 2} | Sex:F`,
    ]),
    ["MS_METABOLITE_DATA_START"],
    ["Samples", ...PROTEINS.samples],
    ["Factors", "x", "y", "x"],
    ...listProteinRows("", () => []),
    ["MS_METABOLITE_DATA_END"],
  ];
  const columns = { Diet: ["d0", "d1", "d0"], Subject: ["M0", "M0", "M1"] };
  expect(await readStudy(engine, { "ST1.txt": formatRows(rows) })).toMatchObject({ ...PROTEINS, columns });
});

test("a PlexSet lane holds a sample for each probe set", async () => {
  const probes = [1, 2].flatMap((set) =>
    ["G1", "G2"].map((gene, i) => [`Endogenous${set}s`, gene, "NM", 10 * set + i]),
  );
  const rows = [
    ["<Header>"],
    ["</Header>"],
    ["<Code_Summary>"],
    ["CodeClass", "Name", "Accession", "Count"],
    ["Positive", "POS_1", "E", 9],
    ...probes,
    ["</Code_Summary>"],
  ];
  expect(await readStudy(engine, { "lane.RCC": formatRows(rows, ",") })).toMatchObject({
    samples: ["lane Set A", "lane Set B"],
    values: { G1: [10, 20], G2: [11, 21] },
  });
});

test("STAR's column follows the strand of the libraries, and mixed libraries get a question", async () => {
  const formatCounts = (first, second) =>
    formatRows(
      ["N_unmapped", "N_multimapping", "N_noFeature", "N_ambiguous", "G1", "G2"].map((id) => [
        id,
        first + second,
        first,
        second,
      ]),
    );
  const files = Object.fromEntries([1, 2, 3, 4].map((i) => [`S${i}_ReadsPerGene.out.tab`, formatCounts(1, 10 * i)]));
  expect((await readStudy(engine, { ...files, "S1_SJ.out.tab": "chr1\t1\t2\n" })).values.G1).toEqual([10, 20, 30, 40]);
  const mixedFiles = { ...files, "S5_ReadsPerGene.out.tab": formatCounts(5, 5) };
  expect((await readFixed(engine, mixedFiles, /its library is unstranded/)).values.G1).toEqual([11, 21, 31, 41, 10]);
});
