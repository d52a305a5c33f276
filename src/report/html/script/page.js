// The page as a whole: the list of verdicts, and the one that is chosen.

const MOST_OPEN_MODELS = 3;

class ReportPage {
    /** @param {CheckReport} report */
    constructor(report) {
        this.report = report;
        /** @type {Map<Result, HTMLElement>} */
        this.entries = new Map();
        /** @type {Player | null} */
        this.player = null;
        this.main = element("main", "");
        /** @type {(model: Model) => number} those with failures come first */
        const urgency = ({ results }) =>
            countVerdicts(results, "fails") > 0 ? 2 : Math.sign(countVerdicts(results, "unknown"));
        const models = [...report.models].sort((left, right) => urgency(right) - urgency(left));
        const lists = models.map((model) => {
            const list = verdictList(model, this.entries, (result) => this.choose(model, result));
            list.open = report.models.length <= MOST_OPEN_MODELS;
            return list;
        });
        const unread = report.unread.map(({ file, reason }) => `${file}: ${reason}`);
        const errors = report.errors.length > 0 ? report.errors : unread;
        this.nav = element("nav", "", [
            element("h1", "", [
                "troth ",
                element("small", "", tallyText(Array.from(this.entries.keys()))),
            ]),
            ReportPage.messages("error", errors, true),
            ReportPage.messages("unread file", report.errors.length > 0 ? unread : [], false),
            ...lists,
            ReportPage.messages("warning", report.warnings, false),
        ]);
    }

    /**
     * @param {string} noun
     * @param {string[]} texts
     * @param {boolean} areErrors
     */
    static messages(noun, texts, areErrors) {
        const fold = element("details", `messages ${areErrors ? "fails" : "unknown"}`, [
            element("summary", "", counted(texts.length, noun)),
            ...texts.map((text) => element("p", "", prose(text))),
        ]);
        fold.open = areErrors;
        return texts.length > 0 && fold;
    }

    /** @param {Model} model */
    diagramOf(model) {
        const template = document.getElementById(`picture-${this.report.models.indexOf(model)}`);
        if (!(template instanceof HTMLTemplateElement)) return null;
        const svg = /** @type {SVGSVGElement} */ (template.content.firstElementChild);
        return new Diagram(document.importNode(svg, true), model.replicated.length > 0);
    }

    /**
     * @param {Model} model
     * @param {Result} result
     */
    choose(model, result) {
        this.entries.forEach((entry, its) =>
            entry.setAttribute("aria-pressed", String(its === result))
        );
        const { trace } = result;
        const diagram = this.diagramOf(model);
        const title = result.verdict === "holds" ? "Witness" : "Counterexample";
        this.player = trace ? new Player(model, trace, title, diagram) : null;
        const panels = this.player ? [this.player.panel, this.player.tables] : [];
        const arrangement = !trace ? "still" : diagram ? diagram.proportions() : "undrawn";
        const stage = element("div", `stage ${arrangement}`, [
            diagram && diagram.element,
            ...panels,
        ]);
        const summary = verdictSummary(result);
        if (model.no_picture) {
            summary.append(element("p", "note no-picture", prose(model.no_picture)));
        }
        this.main.replaceChildren(summary, stage);
        // The tables must be filled before the diagram can tell how much room it has.
        if (this.player) this.player.first();
        if (diagram) diagram.fit();
        if (this.player && trace) this.player.go(trace, decisivePosition(trace), false);
        if (diagram) diagram.markFailing(failingNodes(result));
    }

    /** Opens at what most needs a look. */
    chooseFirst() {
        /** @type {((result: Result) => unknown)[]} */
        const urgencies = [
            (result) => result.verdict === "fails" && result.trace,
            (result) => result.verdict === "fails",
            (result) => result.verdict === "unknown" || result.vacuous,
            (result) => result.trace,
            () => true,
        ];
        const results = Array.from(this.entries.keys());
        const result = urgencies.map((test) => results.find(test)).find(Boolean);
        const model = this.report.models.find((each) => result && each.results.includes(result));
        const entry = result && this.entries.get(result);
        if (!result || !model || !entry) {
            this.main.append(
                element("section", "summary", element("h2", "", "Nothing was checked"))
            );
            return;
        }
        /** @type {HTMLDetailsElement} */ (entry.parentElement).open = true;
        reveal(this.nav, entry);
        this.choose(model, result);
    }

    /** @param {KeyboardEvent} event */
    press(event) {
        /** @type {Record<string, "forward" | "back" | "first" | "last" | undefined>} */
        const moves = {
            ArrowRight: "forward",
            ArrowDown: "forward",
            ArrowLeft: "back",
            ArrowUp: "back",
            Home: "first",
            End: "last",
        };
        const move = moves[event.key];
        if (!move || !this.player || event.altKey || event.ctrlKey || event.metaKey) return;
        event.preventDefault();
        this.player[move]();
    }
}

/** The page calls this once all is defined. */
function showReport() {
    const data = /** @type {HTMLElement} */ (document.getElementById("data"));
    const page = new ReportPage(JSON.parse(String(data.textContent)));
    document.body.append(page.nav, page.main);
    document.addEventListener("keydown", (event) => page.press(event));
    page.chooseFirst();
}
