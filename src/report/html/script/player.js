// Steps through a trace and its branches, and keeps the chart, the diagram and the tables in step.

class Player {
    /**
     * @param {Model} model
     * @param {Trace} trace
     * @param {string} title
     * @param {Diagram | null} diagram
     */
    constructor(model, trace, title, diagram) {
        this.model = model;
        this.trace = trace;
        this.diagram = diagram;
        this.scene = sceneAt(trace, 0);
        this.chart = new Chart(model, trace, (run, position) => this.go(run, position));
        this.counter = element("output", "counter");
        this.tables = element("div", "tables");
        const tools = element("div", "tools", [
            this.counter,
            button("first", "Start", "To the start (Home)", () => this.first()),
            button("back", "←", "One step back (←)", () => this.back()),
            button("forward", "→", "One step on (→)", () => this.forward()),
            button("last", "End", "To the end (End)", () => this.last()),
        ]);
        this.panel = panel("chart", title, this.chart.element, tools);
        const shown = trace.sessions;
        if (shown.length < model.sessions) {
            const which = `${shown.length > 1 ? "sessions" : "session"} ${shown.join(", ")}`;
            const all = model.sessions.toLocaleString("en");
            this.panel.append(element("footer", "", `Showing ${which} of ${all}.`));
        }
    }

    /**
     * @param {Run} run
     * @param {number} position
     * @param {boolean} mayAnimate
     */
    go(run, position, mayAnimate = true) {
        const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
        const scene = sceneAt(run, position);
        this.scene = scene;
        const where = run === this.trace ? "Step" : "Branch, step";
        this.counter.textContent = `${where} ${position} of ${endOf(run)}`;
        const tables = statePanels(this.model, this.trace, scene, Boolean(this.diagram));
        const scrolls = Array.from(this.tables.children, (table) => table.scrollTop);
        this.tables.replaceChildren(...tables);
        tables.forEach((table, i) => table.scrollTo(0, scrolls[i] || 0));
        this.chart.show(scene);
        if (this.diagram) this.diagram.show(this.trace, scene, mayAnimate && !isCalm);
    }

    /** The positions of the current run that have a row, in order. */
    stops() {
        return Array.from(this.chart.rowsOf(this.scene.run).keys());
    }

    /** From the end of a run, it goes round the loop again or into the branch that starts there. */
    forward() {
        const { run, position } = this.scene;
        const from = position === endOf(run) && run.ending === "loop" ? Number(run.loop) : position;
        const next = this.stops().find((stop) => stop > from);
        const remark = run.remarks.find(
            ({ at, branch }) => branch && this.chart.shows(branch) && at >= position
        );
        if (next !== undefined) this.go(run, next);
        else if (remark && remark.branch) this.go(remark.branch, 0);
    }

    /** From the start of a branch, it returns to the run that the branch left. */
    back() {
        const { run, position } = this.scene;
        const previous = this.stops()
            .filter((stop) => stop < position)
            .pop();
        const to =
            previous === undefined ? this.chart.origins.get(run) : { run, position: previous };
        if (to) this.go(to.run, Math.min(to.position, endOf(to.run)), false);
    }

    first() {
        this.go(this.scene.run, 0, false);
    }

    last() {
        this.go(this.scene.run, endOf(this.scene.run), false);
    }
}
