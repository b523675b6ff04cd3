# ukwarming: how fast the UK's weather stations are warming. See README.md.

DEFAULTS = f"{workflow.basedir}/config/config.yaml"


configfile: DEFAULTS


include: "workflow/rules/common.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/models.smk"
include: "workflow/rules/figures.smk"
include: "workflow/rules/report.smk"


report: "workflow/captions/workflow.rst"


localrules:
    all,
    tables,
    download,
    read,


rule all:
    """Tables, figures, the web page and the PDF."""
    default_target: True
    input:
        once_downloaded(rules.tabulate.output, rules.page.output, rules.pdf.output),
        once_downloaded(every_figure),


rule tables:
    """Stop before the figures."""
    input:
        once_downloaded(rules.tabulate.output),


guard_without_hooks()


onstart:
    start()


onsuccess:
    finish(succeeded=True)


onerror:
    finish(succeeded=False)
