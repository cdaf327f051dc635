"""The names that labs give to things, and matching many of them at once."""

import re
from collections.abc import Iterable
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from robustsvm.arrays import Bools
from robustsvm.data.reading.sources import EXTENSIONS

# Python strings, because in an array of fixed width one long cell would widen every other.
Strings = NDArray[np.object_]

# Column names, matched in lower case without punctuation or bracketed units.
_ID = "(id|no|nr|num|number|code|name)"  # not "ids": IDS is a gene
LABELS = (
    "(class|true|sample)?labels?|class(es|name)?",
    "diagnosis|dx|disease(state|status)?|condition|phenotype|outcome|target|status|category",
    "group",
)
LABEL = f"({'|'.join(LABELS)})({_ID}|numeric|encoded|int|bin|binary)?"
PATIENT = (
    f"(patient|subject|donor|participant|individual|person|animal|mouse){_ID}?"
    "|(pat|pt|subj|case|p)id"
)
BATCH = f"batch{_ID}?"
ROLE = f"{LABEL}|{PATIENT}|{BATCH}"
SAMPLE = f"(sample|specimen|spectrum|spectra|measurement|file|run|library){_ID}?|barcode"
UNNAMED = r"|unnamed\d*|index|idx|row(names?|id|number)?|level0"
IDENTIFIER = f"{SAMPLE}|{_ID}"
BOOKKEEPING = (
    "(replicate|rep|repeat|scan|fold|plate|well|slide|lane|visit|site|cent(er|re)|cohort|record"
    f"|study){_ID}?|date|timestamp|mrn|split"
)
COVARIATE = (
    "age(years|yrs|atdiagnosis)?|sex|gender|bmi|weight|height|smok(er|ing)|stage|grade|time|days?"
    "|year|dose|temperature|rin|lib(rary)?size|totalcounts|survival(time)?"
)
POSITION = "(pos|position|stage)?[xyz](pos|position|um)?"
_AXIS_UNIT = "(rel)?(cm1?|1cm|nm)?"
# In order of preference, for files that give several.
AXES = (
    f"(raman)?shifts?{_AXIS_UNIT}",
    f"(wave(numbers?)?|wn|xaxis|axis|frequency){_AXIS_UNIT}|(rel)?(cm1?|1cm)",
    f"(wavelengths?|lambda){_AXIS_UNIT}|nm",
    "pixels?",
)
AXIS = "|".join(AXES)
GENE = (
    f"(ensembl|entrez|hgnc|external)?(genes?|probe(set)?|transcript|symbol)({_ID}|symbol)?|idref"
    "|targetid|(ensembl|entrez)(id)?"
)
FEATURE = f"(features?|variable|analyte|marker|metabolite|protein){_ID}?"
GENE_DETAIL = (
    "chr|chrom|chromosome|start|end|strand|(gene|eff|effective)?length|width|gc(content)?"
    "|description|(gene)?(bio)?type"
)
VALUE = (
    "(raman)?intensit(y|ies)(au)?|values?|(raw|read)?counts?|reads|expression|expr|signal"
    "|absorbance|abundance|tpm|fpkm|cpm"
)
SUMMARY = "(grand)?totals?|sum|mean|average"

# Cell contents, matched as they are written but for case.
COMMENT = r"#(\D.*)?|(!|//|%).*"
ABSENT_VALUE = "|na|n/a|nan|null|<na>|#n/a|#nv"
COUNTER_SUMMARY = (
    "__[a-z_]+|N_(unmapped|multimapping|noFeature|ambiguous)|no_feature|ambiguous|too_low_aQual"
    "|not_aligned|alignment_not_unique"
)
UNIT = (
    r"[(\[].*[)\]]|units?|(rel\. )?(1/cm|cm\^?[-⁻−][1¹])|nm|[µμu]m|a\.? ?u\.?|arb.*"
    r"|(ccd )?(cts|counts?)|years?|%|-|[mµμunk]?(g|mol)(/[mdµμu]?l)?|"
)
GENE_ID = (
    r"ENS[A-Z]*[GT]\d{6,}.*|.*_at|ILMN_\d+|A_\d+_P\d+|[NX][MR]_\d+.*|FBgn\d+|AT\dG\d{5}"
    r"|Y[A-P][LR]\d{3}[CW].*|hsa-.*|g(ene)?[ _-]?\d+"
)
# Common families and much-measured genes: any list of symbols holds a few.
GENE_SYMBOL = (
    r"(RP[LS]|ZNF|SLC|TMEM|LINC|MIR|CXCL|CCL|KRT|CYP|IFIT|IL|CD|MMP|BRCA|CDK)\d+[A-Z]*\d*"
    r"|COL\d+A\d|TP53|GAPDH|ACTB|EGFR|MYC|KRAS|PTEN|TNF|ESR1|ERBB2|A1BG|A2M|B2M|VEGFA"
)
FEATURE_ID = r"(x|v|f|pc|var|feat|feature)[ _.]?\d+"
PATIENT_ID = r"(p|pt|pat|patient|subj|subject|donor)[ _-]?\d+"
SAMPLE_ID = (
    r"(s|sample|spec|spectrum|gsm|[sed]rr|ctrl|control|case|tcga)[ _.-]?\d.*|.*\.bam"
    rf"|{PATIENT_ID}.*"
)
ENDS_IN_ID = ".*([ _.-]id|(?-i:[a-z]I[Dd]))"
CONTROL = "controls?|ctrl|healthy|normal|benign|negative"

_NOISE = r"\(.*\)|\[.*\]|[[:punct:][:space:]⁻¹−–°]"
_SUFFIXES = "|".join((*EXTENSIONS, "bam", "sam", "sorted", "out", "genes"))
_FILE_NAME = re.compile(
    r"(?:.*[/\\])?(.+?)(?:[._]?(?:ReadsPerGene|Aligned(?:\.sortedByCoord)?))?"
    rf"(?:\.(?:{_SUFFIXES})){{1,4}}",
    re.IGNORECASE,
)


def strings(texts: Iterable[object]) -> Strings:
    return np.array([str(text) for text in texts], dtype=object)


def matching(texts: Strings | pa.Array, pattern: str) -> Bools:
    """Which texts match `pattern` from end to end, in any case."""
    cells = texts if isinstance(texts, pa.Array) else pa.array(texts, pa.string())
    found = pc.match_substring_regex(cells, f"(?i)^(?:{pattern})$")
    return found.to_numpy(zero_copy_only=False)


def without_extension(name: str) -> str:
    """The sample in a file's name: `runs/HBR_1.sorted.bam` gives `HBR_1`."""
    found = "." in name and len(name) < 500 and _FILE_NAME.fullmatch(name)
    return found[1] if found else name


class Names:
    """The names along one edge of a table."""

    def __init__(self, texts: Strings) -> None:
        self.texts = texts

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def cells(self) -> pa.Array:
        return pa.array(self.texts, pa.string())

    @cached_property
    def _lower(self) -> pa.Array:
        return pc.utf8_lower(self.cells)

    @cached_property
    def _keys(self) -> pa.Array:
        return pc.replace_substring_regex(self._lower, _NOISE, "")

    def meaning(self, *patterns: str) -> Bools:
        """Which names are one of these kinds of column."""
        return matching(self._keys, "|".join(patterns))

    def among(self, wanted: Iterable[str]) -> Bools:
        """Which names the user gave, in any case."""
        given = pc.utf8_lower(pa.array([name.strip() for name in wanted], pa.string()))
        return pc.is_in(self._lower, given).to_numpy(zero_copy_only=False)

    def share(self, pattern: str) -> float:
        return float(matching(self.cells, pattern).mean()) if len(self) else 0.0

    @cached_property
    def are_genes(self) -> bool:
        symbols = self.share(GENE_SYMBOL)
        return self.share(GENE_ID) > 0.5 or (symbols > 0.02 and symbols * len(self) > 2.5)
