// What a TCGA or TARGET barcode says of its sample.

/** GDC's names of the sample type codes. */
const SAMPLE_TYPES: Record<number, string> = {
  1: "Primary Tumor",
  2: "Recurrent Tumor",
  3: "Primary Blood Derived Cancer - Peripheral Blood",
  4: "Recurrent Blood Derived Cancer - Bone Marrow",
  5: "Additional - New Primary",
  6: "Metastatic",
  7: "Additional Metastatic",
  9: "Primary Blood Derived Cancer - Bone Marrow",
  10: "Blood Derived Normal",
  11: "Solid Tissue Normal",
  12: "Buccal Cell Normal",
  14: "Bone Marrow Normal",
  20: "Control Analyte",
  40: "Recurrent Blood Derived Cancer - Peripheral Blood",
};

export interface Barcode {
  patient: string;
  sampleType: string;
  /** Normal tissue, or a control analyte. */
  isNormal: boolean;
  isPrimary: boolean;
}

/** Parses a barcode such as "TCGA-A1-A0SB-11A", also as R rewrites it; undefined if `id` has no sample type. */
export function parseBarcode(id: string): Barcode | undefined {
  const [, patient, codeText] =
    /^(TCGA[-._]\w\w[-._][a-z\d]{4}|TARGET[-._]\d\d[-._][a-z\d]{6})[-._](\d\d)(?!\d)/i.exec(id) ?? [];
  if (!patient) return undefined;
  const code = Number(codeText);
  return {
    patient,
    sampleType: SAMPLE_TYPES[code] ?? `Type ${codeText}`,
    isNormal: code >= 10 && code < 30,
    isPrimary: [1, 3, 9].includes(code),
  };
}
