// The word lists: what the usual headings and values mean. Words are matched whole, and `findMention` sees negation.

/** Returns `name` in lower case, with each run of punctuation replaced by one space. */
export const normaliseName = (name: string) =>
  name
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();

/** Returns the pattern of letter case and digits in `name`, which is equal for "GENE12" and "AB3". */
export const getNameShape = (name: string) =>
  name
    .replace(/\p{Lu}+/gu, "A")
    .replace(/\p{Ll}+/gu, "a")
    .replace(/\d+/g, "9");

/** Returns a predicate for whether a whole name is one of the alternatives in `pattern`. */
const matchWholeName = (pattern: string) => {
  const expression = new RegExp(`^(${pattern})$`);
  return (name: string) => name.length < 40 && expression.test(normaliseName(name));
};

// Ids and annotations

/** Whether a heading names genes or probes. */
export const isGeneHeading = matchWholeName(
  "(ensembl |entrez |hugo |hgnc )?(genes?|probe ?(set)?s?|transcripts?|features?|symbol|mirna|tracking|target|clone|entrez|ensembl|orf)( ?(id|ids|name|names|symbol))?|id ref",
);

/** Whether a heading names samples or patients. */
export const isSampleHeading = matchWholeName(
  "(samples?|patients?|subjects?|arrays?|specimens?|barcode|cell ?line|case|run|library|sample accession|geo accession)( ?(id|ids|name|names|no|number))?",
);

/** Whether a heading names ids of any kind. */
export const isIdHeading = (name: string) =>
  isGeneHeading(name) ||
  isSampleHeading(name) ||
  /^(|x|id|ids|name|names|index|row ?names?|unnamed 0|accession)$/.test(normaliseName(name));

export const isRowNumberHeading = matchWholeName("no|nr|n|number|row|index|order|x|unnamed 0|column \\d+|");

/** Whether `name` heads GDC's flag for the primary one of a case's several diagnoses. */
export const isPrimaryDiagnosisHeading = (name: string) => name.endsWith("diagnosis_is_primary_disease");

/** Whether the file or worksheet `name` suggests gene annotations. */
export const isFeatureSheetName = (name: string) =>
  /(^| )(gene|feature|probe|peak|metabolite|protein|compound|variable|taxonomy|fdata|rowdata)s?( |$)/.test(
    normaliseName(name),
  );
/** Whether the file or worksheet `name` suggests values other than expression. */
export const isOtherAssayName = (name: string) =>
  /(^| )((log2 ?)?cn[av]|copy ?number|gistic|methylation|mutations?|z ?scores?|p ?val(ue)?s?|detection)( |$)/.test(
    normaliseName(name),
  );
/** Whether the file or worksheet `name` suggests normalised values. */
export const isNormalisedName = (name: string) =>
  /(?<!\b(non|not|un|pre)) norm(ali[sz]ed)? /.test(` ${normaliseName(name)} `);

export const isSymbolHeading = matchWholeName(
  "(gene |hugo |hgnc |mgi |official gene )?symbols?|gene ?names?|identifier|external gene name|gene short name",
);

/** Whether a heading names a numeric gene annotation, such as a length or a p-value. */
export const isGeneAnnotationHeading = matchWholeName(
  [
    "(entrez|ncbi)( ?gene)?( ?id)?|(gene|locus ?link|tax|probe|clone|spot|unigene|hgnc) ?(id|no)|id|gi|index|row|rank",
    "chr|chrom|chromosome( name)?|seqnames?|(gene |tx |chrom )?(start|end|stop)( position| bp)?|position|strand|width|gc( content| percent)?",
    "(gene|exon|transcript|effective|eff)? ?length|gweight|gorder|description",
    "(adj |adjusted )?(p|q) ?(val|value)|padj|fdr|log ?2? ?(fc|fold ?change)|fold change|base ?mean|ave ?expr|log ?cpm|lfcse|stat",
    "(row )?(m z|mz|retention time)",
    "mean|average|median|total|sum|sd|variance",
  ].join("|"),
);

/** Returns "disease" for ArrayExpress's "Characteristics[disease]", GEOquery's "disease:ch1" and a repeated "disease (2)". */
export const extractInnerName = (name: string) =>
  name.replace(/^.*\[(.+)\]$/, "$1").replace(/[:._]ch[12]$| \(\d+\)$/, "");

/** Returns whether `name` is the heading of an experimental factor, such as "Factor Value[disease]". */
export const isFactorHeading = (name: string) => /^factor ?value ?[[.]/i.test(name) && !/ontology/i.test(name);

/** Predicates for the heading of the class column, in descending order of priority. */
export const CLASS_HEADING_MATCHERS = [
  matchWholeName("class|classes|class labels?|labels?|target|y"),
  matchWholeName("groups?|condition|phenotype|diagnosis|disease( state| status)?|sample type|subtype"),
  matchWholeName(
    "status|outcome|response|treatment|genotype( variation)?|tissue( type)?|type|cell type|histology|category|agent",
  ),
];

export const isPatientHeading = matchWholeName(
  "(patient|subject|individual|donor|participant|person|case|mouse|animal|pair|twin|pt)s?( ?(id|no|nr|number|code|name|identifier|barcode))?|bcr patient barcode",
);

export const isBatchHeading = (name: string) =>
  name.length < 40 &&
  /(^| )(batch|run|plate|lane|flow ?cell|(bead)?chip|sentrix|slide|cage|litter|(scan|hyb|hybridi[sz]ation|seq|sequencing|processing|extraction|prep|library) date)( ?(id|no|nr|number|code|name|date))?$/.test(
    normaliseName(name.replace(/([a-z])([A-Z])/g, "$1 $2")),
  );

/** Whether a heading has a word of the laboratory's process, as "RNA extraction set" and "processing group" do. */
export const hasProcessWord = (name: string) =>
  /(^| )(batch|extract(ion|ed)|isolation|prep(aration)?|process(ing|ed)|experiment|seq|sequenc(ing|er)|hyb|hybridi[sz]ation|scan(ner)?|kit|lot|reagent|protocol|instrument|machine|operator|technician|library|shipment|preservation|fixation|storage)( |$)/.test(
    normaliseName(name.replace(/([a-z])([A-Z])/g, "$1 $2")),
  );

export const isSiteHeading = matchWholeName(
  "((study|collection|clinical|tissue source) )?(site|cent(re|er)|hospital|institution|lab|laboratory|cohort)( ?(id|code|name))?|cell ?line|date",
);

/** Whether a heading names the study that a sample came from. */
export const isCohortHeading = matchWholeName(
  "(source )?(cohort|study|data ?set|geo series|gse|platform|project)( ?(id|code|name|accession))?",
);
/** Whether a cell names a batch, as "plate 2" does. */
export const isBatchValue = matchWholeName("(batch|run|plate|lane|flow ?cell|chip|slide|lot|kit) ?(\\d+|[a-z])");
/** Whether a cell names a study, as "GSE2034" does. */
export const isCohortValue = matchWholeName("(cohort|study) ?(\\d+|[a-z])|(gse|gpl|[sed]rp|prjna|e [a-z]{4}) ?\\d+");

const CLINICAL_WORD =
  /(^| )(age|sex|gender|batch|stage|grade|bmi|rin|set|split|fold|replicate|eweight|time|survival|event|relapse|recurrence|os|pfs|dfs|rfs|dss|dmfs|months|days|years|status|follow ?up|censor(ed)?|dead|death|alive|purity|weight|height|smoking|score|no|number|index|id)( |$)|^(is|has) /;

/** Whether `name` suggests a sample annotation. It also matches some gene symbols, such as Set, Pts and AGE. */
export function isSampleAnnotationHeading(name: string): boolean {
  if (name.length > 40 || !/^[\p{L}_. ()/#-]+\d?$/u.test(name)) return false;
  return (
    CLASS_HEADING_MATCHERS.some((isMatch) => isMatch(name)) ||
    isPatientHeading(name) ||
    isIdHeading(name) ||
    CLINICAL_WORD.test(normaliseName(name).replace(JOINED_ABBREVIATION, "$1 $2"))
  );
}

/** Whether `name` is short enough to be a gene symbol. */
export const couldBeSymbol = (name: string) =>
  /^(set|pts?|rin|y|x|os|no|id|type|sum)$/i.test(name) || (name.length < 5 && name === name.toUpperCase());

/** Whether a name is both an official gene symbol and a usual heading of a sample column. */
export const isAmbiguousSymbol = matchWholeName("set|pts?");

/** Returns whether `id` labels one of the summary rows that HTSeq and STAR add to the gene counts. */
export const isCountSummaryRow = (id: string) =>
  /^(__\w+|no_feature|ambiguous|too_low_aQual|not_aligned|alignment_not_unique|N_(unmapped|multimapping|noFeature|ambiguous))$/.test(
    id,
  );

/** Returns whether `id` labels a spreadsheet's summary row, such as "Total" or "Mean". */
export const isTotal = (id: string) => /^((Grand )?[Tt]otals?|TOTAL|Sum|Mean|Average)$/.test(id);

/** Whether a heading names a flag column that marks rows as decoys or contaminants. */
export const isRowFlagHeading = matchWholeName("reverse|decoy|(potential )?contaminant|only identified by site");

/** Whether a cell says that its value is not known. */
export const isUnknownValue = (text: string) =>
  /^(|na|n\/a|n\.[ad]\.?|n\/d|#n\/a|<na>|nan|null|missing|unk(nown|own)?|\?+|-+|'--|\.|no[ _]data|not[ _](available|applicable|reported|evaluated|assessed|known|recorded|specified|provided|collected|determined|tested|done)|\[[^\]]*\]|#[a-z/0]+[!?])$/i.test(
    text.trim(),
  );

// Whole words and negation

const MAX_PHRASE_LENGTH = 200;

const ENDPOINT_ABBREVIATIONS = "os|dss|b?css|dmf[si]|mfs|drfs|pf[si]|ttp|df[si]|rf[si]|efs|bcr";
const JOINED_ABBREVIATION = new RegExp(
  `\\b(${ENDPOINT_ABBREVIATIONS})(time|(day|week|month|year|event)s?|status|cens(or|ored)?)\\b`,
  "g",
);

/** Returns the words of `text` in lower case, separated by spaces. It splits "daysToDeath", "days2death" and "OSevent". */
export const toWords = (text: string) =>
  normaliseName(
    text
      .slice(0, MAX_PHRASE_LENGTH)
      .replace(/(time|(?:day|week|month|year)s?)2(?=\p{L}{2})/iu, "$1 to ")
      .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2"),
  ).replace(JOINED_ABBREVIATION, "$1 $2");

/** Returns a predicate for whether a text holds one of the alternatives in `pattern` as whole words. */
function matchWords(pattern: string): (text: string) => boolean {
  const expression = new RegExp(`(^| )(${pattern})( |$)`);
  return (text) => expression.test(toWords(text));
}

const NEGATING_PREFIX = "(no|not|non|never|without|wo|free (of|from)|absence of) (\\S+ ){0,2}|non|un|no";
const NEGATING_SUFFIX = " ?(free|absent|absence|negative)";

/** Returns a function that says whether a text affirms or negates one of the alternatives in `pattern`, if it has any. */
function findMention(pattern: string): (text: string) => "affirmed" | "negated" | undefined {
  const isNegated = matchWords(`(${NEGATING_PREFIX})(${pattern})|(${pattern})(${NEGATING_SUFFIX})`);
  const isMentioned = matchWords(pattern);
  return (text) => {
    // These name a disease, and negate nothing.
    const words = toWords(text).replace(/\bnon ?(small|hodgkin|muscle|squamous|alcoholic)/g, "");
    return isNegated(words) ? "negated" : isMentioned(words) ? "affirmed" : undefined;
  };
}

// Classes

/** Each list holds spellings of one value; they are merged only in a column that has no other values. */
export const SYNONYM_SETS = [
  [
    ["yes", "y", "true", "1", "oui", "ja"],
    ["no", "n", "false", "0", "non", "nein"],
  ],
  [
    ["positive", "pos", "+"],
    ["negative", "neg", "-"],
  ],
  [
    ["female", "f", "woman"],
    ["male", "m", "man"],
  ],
];

/** Whether a heading ends in a word for the class, as "ATTRIBUTE_group" does. */
export const hasClassSuffix = matchWords("(group|class|condition|diagnosis|phenotype|subtype|disease|label)s?$");
/** Whether a heading contains a word for the class, as "treatment_s" does. */
export const hasClassWord = matchWords(
  "(group|class|condition|diagnosis|phenotype|subtype|disease|label|treatment|genotype|response)s?",
);
export const isSexHeading = matchWords("sex|gender|sexe|sexo|geschlecht");
export const isSexValue = matchWholeName("(fe)?males?|[fm]|(wo)?m[ae]n|boy|girl|xx|xy");

/** Whether a heading names a demographic or technical variable, which is seldom the outcome. */
export const isBackgroundHeading = matchWords(
  "sex|gender|age|race|ethnicity|batch|set|split|fold|date|year of|rep|replicates?|lane|run|plate|well|slide|chip|sentrix|position|barcode|units?|order|operator|id|site|cent(er|re)|hosp(ital)?\\d*",
);

const findControlWord = findMention(
  "(normal|control|ctrl|ctr|ctl|con|healthy|hc|nc|wt|wild ?type|wild|mock|sham|vehicle|placebo|dmso|naive|adjacent)s?\\d*",
);
/** Whether the class `name` is that of a control group. */
export const isControlClass = (name: string) => findControlWord(name) === "affirmed";
export const isCaseHeading = matchWholeName("cases?|patient");
const isNegativeClass = matchWords(
  "^(no|not|non|without|never)|^(n|0|false|none|absent)$|neg|(?<!triple )negative|free|benign",
);
const isBaselineClass = matchWords(
  "others?|rest|ref|reference|baseline|pre|before|low|good|favou?rable|cured|remission|well|recovered|lean|alive|living|survivors?|stable|latent|mild|parental|(day|d|t|week) ?0|0 ?h",
);

const CASE_WORD_FINDERS = [
  "tumou?r(s|al)?|cancer|\\w*carcinoma|malignant|cases?|patients?|disease[ds]?|sick|ill|affected|infected|inflamed|treated|positive|pos|mut(ant|ated)?|amplified",
  "metasta\\w+|relapsed?|recurr\\w+|progress\\w+|invasive|advanced|dead|deceased|died|fatal|poor|adverse|severe|high|resistant|refractory|responders?|p ?cr",
].map(findMention);

/** Returns how plainly the class `name` is the condition to detect: 2 for progression, 1 for disease, 0 for neither. */
export const rateCaseClass = (name: string) =>
  1 + CASE_WORD_FINDERS.findLastIndex((findWord) => findWord(name) === "affirmed");

/** Returns how plainly the class `name` is the reference for others: 4 for a control, down to 0 for no sign of it. */
export function rateReferenceClass(name: string): number {
  const mention = findControlWord(name);
  const words = toWords(name);
  if (mention) return mention === "negated" ? -1 : 4 + Number(isNegativeClass(name));
  if (/^non ?surviv/.test(words)) return 0;
  if (isNegativeClass(name) || /[-−]$/.test(name) || /^(non\p{L}{3}|un\p{L}{3,}ed\b)/u.test(words)) return 2;
  return Number(isBaselineClass(name));
}

// Samples that are no part of the comparison

export const isSampleTypeHeading = matchWholeName(
  "(attribute )?(sample|specimen|well|injection) ?(type|class|role)|type|task|content",
);
export const isTissueHeading = matchWords("tissue|type|source|specimen|sample|group|class|title|histology");
export const isQualityControl = matchWords(
  "(pool(ed)?|s|lt)?qcs?\\d*|quality controls?|pool(ed|s)?\\d*|calibrator|(plate|sample|bridge|process) control|nist",
);
export const isBlank = matchWords("(extraction|solvent|process)?blanks?\\d*|blk\\d*|no template|no rt");
const isBlankReagent = matchWholeName("ntc ?\\d*|nrt|water|h2o|buffer|solvent|empty");
/** Whether `name` can mean a blank. It can also mean a treatment, such as a non-targeting control or no radiotherapy. */
export const couldBeBlank = (name: string) => isBlankReagent(name) || /^([-−] ?rt|rt ?[-−])$/i.test(name);
export const isUndiagnosed = matchWords(
  "unknown(?! (primary|origin|cause|significance))|undiagnosed|unlabell?ed|unassigned|unclassified|undetermined|indeterminate|not (yet )?(diagnosed|classified|known|evaluable)|no diagnosis|to be \\w+|tbd|pending|await(ing|ed)|inconclusive|excluded?",
);

const findTumourWord = findMention("tumou?r(s|al|ous)?|cancer(ous)?|\\w*carcinoma|malignant|neoplas\\w+|primary|hcc");
const hasNormalTissueWord = matchWords("(normal|adjacent|healthy|benign|paracancerous|peritumou?ral)(?! like)");

/** Returns the kind of tissue that the value `text` names, if it names one. */
export function getTissueKind(text: string): "normal" | "tumour" | undefined {
  const mention = findTumourWord(text);
  if (hasNormalTissueWord(text) || mention === "negated") return "normal";
  return mention && "tumour";
}

const GENERIC_TUMOUR_WORDS =
  /\b(tumou?r(s|al|ous)?|cancer(ous|s)?|carcinoma|malignant|neoplas\w+|primary|tissue|cases?)\b/g;
const isTumourAbbreviation = matchWholeName("pca|prad|crc|nsclc|luad|lusc|pdac|rcc|gbm|hnscc|oscc|escc");
const isOtherLesion = matchWords("metasta\\w+|recurr\\w+|relapsed?|adenomas?|in situ|stroma\\w*|borderline|pre\\w*");

/**
 * Returns the words of the class `name` that say which tumour it is: "prostate" for "prostate cancer", and "" for
 * "tumour" or "case". Undefined if it names no primary tumour.
 */
export function getSpecificTumourWords(name: string): string | undefined {
  const words = normaliseName(name);
  const isTumour = getTissueKind(name) === "tumour" || isTumourAbbreviation(name) || /^cases?$/.test(words);
  return isTumour && !isOtherLesion(name) ? normaliseName(words.replace(GENERIC_TUMOUR_WORDS, "")) : undefined;
}

// Survival

const DEATH_WORDS = "death|dead|died|deceased|verstorben|gestorben|d[ée]c[èe]s|d[ée]c[ée]d[ée]e?|fallecid[oa]";

const DISEASE_SPECIFIC_WORDS =
  "dss|b?css|(disease|cancer|cause) specific|(death|died|dead) (from|of) (\\w+ )?(cancer|disease)|cancer deaths?";

/** Predicates for the heading of each kind of endpoint. The first match takes precedence. */
export const ENDPOINT_MATCHERS = Object.entries({
  "disease-specific survival": DISEASE_SPECIFIC_WORDS,
  "metastasis-free survival": "dmfs|dmfi?|mfs|drfs|tdm|metastas[ie]s",
  "progression-free survival": "pfs|pfi|ttp|progress(ion|ed)",
  "disease-free survival": "dfs|dfi|disease free",
  "relapse-free survival": "rfs|rfi|relapsed?|recurr(ence|ed)|bcr(?! (patient|sample|follow))",
  "event-free survival": "efs|event free",
  "overall survival": `os|overall|${DEATH_WORDS}|mortality|vital|alive|surv(ival|ived|time|stat)?`,
}).map(([kind, pattern]) => ({ kind, isMatch: matchWords(pattern) }));

const TIME_WORDS = "times?|months?|mos?|days?|years?|yrs?|weeks?|follow ?ups?|fu|futime|t|tte|duration";
const STATUS_WORDS = "status|events?|censor(ed|ing|ship)?|cens|cnsr|fustat|outcome|indicator|e";
const FILLER_WORDS = "to|of|in|at|or|last|total|length|contact|known|patient|observation|visit|seen|date|\\d";
const GENERIC_WORDS = new RegExp(`\\b(${TIME_WORDS}|${STATUS_WORDS}|${FILLER_WORDS})\\b`, "g");

export const isTimeHeading = matchWords(TIME_WORDS);
export const isStatusHeading = matchWords(STATUS_WORDS);
export const isEventHeading = matchWords("events?|cens\\w*|cnsr");
/** Returns the words of `heading` without those that any time or status may have. */
export const getEndpointStem = (heading: string) => toWords(toWords(heading).replace(GENERIC_WORDS, ""));
export const isSurvivalWord = matchWords("surv(ival|time|stat)?");
const NEUTRAL_ENDPOINT_WORDS =
  /\b(surv(ival|time|stat)?|flag|code|binary|yn|is|any|all|cause|first|from|since|after|until|diagnosis|surgery)\b/g;
/** Returns the words of `heading` that say which event it is about: "graft" for "graft survival time". */
export const getEndpointQualifier = (heading: string) =>
  toWords(getEndpointStem(heading).replace(NEUTRAL_ENDPOINT_WORDS, ""));

const ENDPOINT_NAME_MATCHERS = Object.entries({
  "breast cancer-specific survival": "bcss|breast cancer specific",
  "cancer-specific survival": "css|cancer specific",
  "disease-specific survival": `${DISEASE_SPECIFIC_WORDS}|dod`,
  "distant metastasis-free survival": "dmfs",
  "distant metastasis-free interval": "dmfi",
  "time to distant metastasis": "tdm",
  "metastasis-free survival": "mfs",
  "distant relapse-free survival": "drfs",
  "progression-free survival": "pfs",
  "progression-free interval": "pfi",
  "time to progression": "ttp",
  "disease-free survival": "dfs",
  "disease-free interval": "dfi",
  "relapse-free survival": "rfs",
  "relapse-free interval": "rfi",
  "time to biochemical recurrence": "bcr(?! (patient|sample|abl))",
  "event-free survival": "efs|event free",
  "overall survival": "os|overall surv\\w*",
}).map(([name, pattern]) => ({ name, isMatch: matchWords(pattern) }));
const EVENT_NOUNS = ["metastasis", "relapse", "recurrence", "progression", "disease"];
const EVENT_PHRASE = new RegExp(
  "^((?:distant|local|regional|biochemical) )?(?:disease |tumou?r )?(metasta|relaps|recurr|progress|disease(?= free))\\w*" +
    `( free(?: interval)?| (?:${DEATH_WORDS}))?$`,
);
const isDeathPhrase = matchWholeName(`((overall|${DEATH_WORDS}|mortality|vital|alive|survived|expired) ?)+`);

/** Returns the standard name of the endpoint that a heading or a status names in full; undefined if there is none. */
export function findEndpointName(text: string): string | undefined {
  const name = ENDPOINT_NAME_MATCHERS.find(({ isMatch }) => isMatch(text))?.name;
  if (name) return name;
  const qualifier = getEndpointQualifier(text);
  const [, site = "", root, suffix] = EVENT_PHRASE.exec(qualifier) ?? [];
  if (!root) return isDeathPhrase(qualifier) ? "overall survival" : undefined;
  const event = site + EVENT_NOUNS.find((noun) => noun.startsWith(root));
  return suffix ? `${event}-free ${suffix.endsWith("interval") ? "interval" : "survival"}` : `time to ${event}`;
}

export const hasFollowUpWord = matchWords("follow ?ups?|fu|contact|last (visit|seen)");
/** Whether a heading names a number that is not a follow-up time, even if it contains a word for time. */
export const isNonTimeNumericHeading = matchWords("age|birth|year of|score|risk|status|(?<!to )event$");
/** Whether a heading names an attribute of an endpoint, such as its site or unit, rather than its status. */
export const isEndpointDetailHeading = matchWords(
  "site|type|location|(?<!(any|all) )cause(?! specific)|units?|\\d+ ?(y|yrs?|years?)",
);
export const isDateHeading = matchWords("date|dt|datum|fecha");
export const isBirthHeading = matchWords("birth|dob|born");
export const isStartHeading = matchWords(
  "diagnos\\w+|dx|surgery|operation|resection|randomi[sz]\\w+|enrol\\w+|entry|inclusion|start\\w*|baseline|admission|transplant\\w*|biopsy|sampling|collection",
);

export const TIME_UNIT_MATCHERS = {
  days: matchWords("days?|d"),
  weeks: matchWords("weeks?|wks?"),
  months: matchWords("months?|mos?|mths?|m"),
  years: matchWords("years?|yrs?|y"),
};
export const MONTH_ABBREVIATIONS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");

export const findEventWord = findMention(
  `${DEATH_WORDS}|deaths|dod|expired|events?|relapsed?|recurr\\w+|progress(ed|ion|ive)|metasta\\w+|failure|failed`,
);
export const findSurvivorWord = findMention(
  "alive|living|live|surviv(ed|ors?|ing)|censored|ned|awd|lost|remission|lebt|lebend|vivante?",
);
export const findDiseaseWord = findMention("disease|tumou?r|cancer");
export const isOtherCause = matchWords("other causes?|unrelated|doc");
export const isCensoringHeading = matchWords("cens\\w*");
/** Whether a heading is an endpoint's abbreviation, under which 1 codes the event by convention. */
export const isEndpointAbbreviation = matchWords(`${ENDPOINT_ABBREVIATIONS}|fustat|e`);

// Confounders

export const isOutcomeHeading = matchWords("outcome|response|follow ?up|tumou?r status");
export const isCalendarHeading = matchWords("date|year|days");
/** Whether a heading names a likely common cause of expression and outcome. */
export const isCauseHeading = matchWords("stage|grade|site|batch");

// Genes and their scale

/** Whether `text` names ΔCt or ΔΔCt, on which lower means more. Their negations and powers do not match. */
export const isDeltaCt = (text: string) =>
  /(^|[^\p{L}])((delta|[δ∆d])[ _.]?){1,2}c[tq]($|[^\p{L}])/iu.test(text) &&
  !/(^|[\s_(^])(35|40|45|50)?[-−]|\^|2[_ -]*(d|δ|∆)|\b(neg|negative|minus|fold|rq)\b/i.test(text.replaceAll("_", " "));
/** Whether `text` names a relative quantity on the linear scale, such as 2^-ΔΔCt or a fold change. */
export const isRatioName = (text: string) =>
  /(?<![\p{L}\d])2[\s^*(_]*[-−–^][\s(]*((delta|[δ∆d])[ _.]?){1,2}c[tq]|(?<!\p{L})(fold[ _.-]?change|rq|relative[ _]quantity)(?!\p{L})/iu.test(
    text,
  ) && !/log|(?<!\p{L})ln(?!\p{L})/iu.test(text);
/** Whether `text` names ΔCt of either sign, a cycle threshold subtracted from a constant, or a logarithm. */
export const isDerivedFromCt = (text: string) =>
  /(?<!\p{L})((delta|[δ∆d])[ _.]?){1,2}c[tq](?!\p{L})|(?<![\p{L}\d])(35|40|45|50)[ _]?([-−–]|minus)[ _]?c[tq]|(?<!\p{L})log ?(2|10)?(?!\p{L})/iu.test(
    text,
  );
export const hasQpcrWord = matchWords("(rt)?q?(rt)?pcr|c[tq]s?|taqman|cycle thresholds?");
export const hasReadCountWord = matchWords("(raw|read|gene|feature)?counts?|reads|rna ?seq|htseq|umi");
export const hasPeakWord = matchWords("peaks?|metabol\\w+|lipid\\w*|compounds?|m z|intensit(y|ies)|areas?");
export const isMetaboliteName = (name: string) =>
  /\p{Ll}{2}(ine|ate|ose|ol|ide| acid)\b|^HMDB\d|^(L?P[CEGIS]|[TD]A?G|SM|Cer|CE)[ (]\d+:\d|^M\d+T\d+/u.test(name);

/** Whether `name` is XIST or an expressed gene of the Y chromosome, as a symbol or a common Affymetrix probe set. */
export const isSexGene = (name: string) =>
  /^(XIST|TSIX|RPS4Y[12]|DDX3Y|DBY|EIF1AY|EIF2S3Y|KDM5D|JARID1D|SMCY|UTY|USP9Y|ZFY[12]?|SRY|NLGN4Y|TMSB4Y|PRKY|TXLNGY|CYorf15[AB]|TBL1Y|PCDH11Y|AMELY|BCORP1|LINC00278|(TTTY|TSPY|RBMY)\w*|DAZ[1-4]|(201909|205000|206700_s|204409_s|204410|205001_s|214131|228492|214218_s|221728_x|224588|224589|224590|227671|41214|38355|38446)_at)$/i.test(
    name,
  );
