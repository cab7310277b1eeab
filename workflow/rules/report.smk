# The verdicts, and the page that presents everything. They gather what each study offers.

FOLDERS = [PACKAGE / "studies" / study for study in STUDIES]
CLAIM_LISTS = [path for folder in FOLDERS for path in folder.glob("claims.y*ml")]
FACT_MODULES = [f"falldown.studies.{study}.facts" for study in STUDIES]
TEXTS = sorted(
    path
    for kind in ("studies/**/*.html", "studies/**/*.rst", "plots/**/*.html")
    for path in PACKAGE.glob(kind)
)
DEVIATIONS = ROOT / "docs/deviations.md"


# A verdict on every claim.
use rule step as claims with:
    input:
        list_files=CLAIM_LISTS,
        table_files=list(EVIDENCE.values()),
    output:
        claims="results/claims.csv",
        facts="results/facts.csv",
    log:
        "results/logs/claims.log",
    params:
        step=call(
            "report.claims:run",
            FACT_MODULES,
            table_paths=list(EVIDENCE),
            studies=STUDIES,
            config=config,
        ),
        checksums=checksums(CLAIM_LISTS),


# One self-contained page.
use rule step as report with:
    input:
        **rules.claims.output,
        table_files=list(EVIDENCE.values()),
        shown_files=SHOWN,
        text_files=TEXTS,
        deviation_files=DEVIATIONS,
        game_files=[bundled(game["log"]) for game in ALL_GAMES.values()],
    output:
        "results/report.html",
    log:
        "results/logs/report.log",
    params:
        step=call(
            "report.page:run",
            table_paths=list(EVIDENCE),
            shown_paths=SHOWN,
            studies=STUDIES,
            config=config,
        ),
        checksums=checksums([*TEXTS, DEVIATIONS]),
