// The sequence chart: a lifeline for each agent, and a row for each step. Remarks stand between the
// rows, with their branches folded inside them.

const MOST_IDLE_LIFELINES = 3;
const MOST_OPEN_BRANCHES = 3;

/** @typedef {{name: string, agent: string, session?: number}} Lifeline */

/**
 * @param {Model} model
 * @param {Trace} trace
 * @returns {Lifeline[]}
 */
function lifelinesOf(model, trace) {
    /** @type {Set<string>} */
    const active = new Set();
    for (const step of runsWithin(trace).flatMap((run) => run.steps)) {
        if (step.session && !trace.sessions.includes(step.session)) continue;
        const names = step.moves ? Object.keys(step.moves) : [step.agent, step.addressee];
        names.forEach((name) => name && active.add(name));
    }
    /** @type {Lifeline[]} */
    const declared = model.agents.flatMap((agent) =>
        model.replicated.includes(agent)
            ? trace.sessions.map((session) => ({ name: `${agent}[${session}]`, agent, session }))
            : { name: agent, agent }
    );
    const others = Array.from(active)
        .filter((name) => !declared.some((line) => line.name === name || line.agent === name))
        .map((name) => ({ name, agent: name }));
    const all = [...others, ...declared];
    const busy = all.filter((line) => active.has(line.name) || active.has(line.agent));
    return all.length > MOST_IDLE_LIFELINES && busy.length > 0 ? busy : all;
}

/** @param {Run} run */
function endingText(run) {
    const loop = loopOf(run);
    if (run.pump !== undefined)
        return `↻ Again from step ${run.pump + 1}, with more tokens each time`;
    if (loop !== null) return `↻ Back to step ${loop + 1}, and so on for ever`;
    if (run.ending === "final") return "All is done, and nothing more happens";
    return run.ending === "deadlock" ? "Deadlock: no step is possible" : "";
}

class Chart {
    /**
     * @param {Model} model
     * @param {Trace} trace
     * @param {(run: Run, position: number) => void} choose
     */
    constructor(model, trace, choose) {
        this.trace = trace;
        this.choose = choose;
        this.lifelines = lifelinesOf(model, trace);
        this.openBranches = 0;
        /** @type {Map<Run, Map<number, HTMLElement>>} the rows, by the position that they reach */
        this.rows = new Map();
        /** @type {Map<Run, {run: Run, position: number}>} where each branch leaves its parent */
        this.origins = new Map();
        const heads = this.lifelines.map((line, i) =>
            Chart.onLifelines(element("b", sessionClass(trace, line.session), line.name), i, i)
        );
        const sheet = element("div", "sheet", [
            element("div", "row heads", [element("span", ""), element("div", "cells", heads)]),
            this.drawRun(trace, "start"),
        ]);
        sheet.style.setProperty("--lifelines", String(Math.max(this.lifelines.length, 1)));
        const longest = Math.max(0, ...this.lifelines.map(({ name }) => name.length));
        sheet.style.setProperty("--letters", String(Math.min(Math.max(longest, 11), 18)));
        this.element = element("div", "viewport", sheet);
    }

    /**
     * The grid has two columns to a lifeline, which runs between them.
     * @param {HTMLElement} cell
     * @param {number} first
     * @param {number} last
     * @param {number} inset 1 to reach only from line to line
     */
    static onLifelines(cell, first, last, inset = 0) {
        cell.style.gridColumn = `${2 * first + 1 + inset} / ${2 * last + 3 - inset}`;
        return cell;
    }

    /**
     * The name of a replicated agent stands for all of its copies.
     * @param {string | null | undefined} name
     */
    indexesOf(name) {
        return this.lifelines.flatMap((line, i) =>
            [line.name, line.agent].includes(name || "") ? i : []
        );
    }

    /**
     * @param {Run} run
     * @param {[string, string][]} changes
     */
    static changeList(run, changes) {
        const commitments = new Set(run.commitments.map(({ name }) => name));
        const shown = new Set(run.variables.map(({ name }) => name));
        const texts = changes.flatMap(([name, value]) => {
            if (commitments.has(name)) return `${name} made`;
            return shown.has(name) ? `${name} = ${value}` : [];
        });
        return element(
            "span",
            "changes",
            texts.map((text) => element("span", "", text))
        );
    }

    /**
     * @param {Run} run
     * @param {Step} step
     */
    jointCells(run, step) {
        const moves = new Map(Object.entries(step.moves || {}));
        const changes = Object.entries(step.changes);
        return this.lifelines.map(({ name }, i) => {
            const own = Chart.changeList(
                run,
                changes.filter(([key]) => key.startsWith(`${name}.`))
            );
            for (const item of Array.from(own.children)) {
                item.textContent = String(item.textContent).slice(name.length + 1);
            }
            const move = moves.has(name) && element("span", "box", moves.get(name));
            return Chart.onLifelines(element("span", "act", [move, own]), i, i);
        });
    }

    /**
     * An act on a commitment is an arrow to the other party, and any other action a box.
     * @param {Run} run
     * @param {Step} step
     */
    cells(run, step) {
        if (step.moves) return this.jointCells(run, step);
        const from = this.indexesOf(step.agent);
        const to = this.indexesOf(step.addressee).filter((i) => !from.includes(i));
        const ends =
            from.length > 0 ? [...from, ...to] : [0, Math.max(this.lifelines.length - 1, 0)];
        const isArrow = from.length > 0 && to.length > 0;
        const look = isArrow ? `arrow ${to[0] < from[0] ? "leftward" : "rightward"}` : "box";
        const needsSession = step.session && !isArrow && !step.agent.endsWith(`[${step.session}]`);
        const cell = element("span", `act ${sessionClass(this.trace, step.session)}`, [
            element("span", step.silent ? "box silent" : look, [
                step.action,
                Boolean(needsSession) && element("span", "dot", String(step.session)),
            ]),
            Chart.changeList(run, Object.entries(step.changes)),
        ]);
        return [Chart.onLifelines(cell, Math.min(...ends), Math.max(...ends), Number(isArrow))];
    }

    /**
     * @param {Run} run
     * @param {number} position
     * @param {string} number
     * @param {HTMLElement[]} cells
     */
    row(run, position, number, cells) {
        const content = [element("span", "number", number), element("span", "cells", cells)];
        const row = button("row", content, "", () => this.choose(run, position));
        this.rowsOf(run).set(position, row);
        return row;
    }

    /** @param {Run} run */
    rowsOf(run) {
        const rows = this.rows.get(run) || new Map();
        this.rows.set(run, rows);
        return /** @type {Map<number, HTMLElement>} */ (rows);
    }

    /**
     * A branch is drawn when it is first opened.
     * @param {Run} run
     * @param {Remark} remark
     */
    drawRemark(run, remark) {
        const { branch } = remark;
        const look = `remark ${remark.holds ? "is-true" : "is-false"}`;
        if (!branch) return element("p", look, prose(remark.text));
        this.origins.set(branch, { run, position: remark.at });
        const fold = element("details", "branch", element("summary", look, prose(remark.text)));
        const fill = () => {
            if (!fold.open || this.rows.has(branch)) return;
            const isAlike = remark.kind === "look-alike";
            fold.append(this.drawRun(branch, isAlike ? "another run starts" : "from here"));
            const alike = isAlike && this.rowsOf(branch).get(remark.branch_at || 0);
            const who = remark.agent || "the group";
            if (alike) alike.after(element("p", "remark alike", `To ${who}, this looks the same`));
        };
        fold.addEventListener("toggle", fill);
        fold.open = this.openBranches++ < MOST_OPEN_BRANCHES;
        fill();
        return fold;
    }

    /**
     * Steps of sessions that are not shown share a row, as long as nothing is said between them.
     * @param {Run} run
     * @param {number} position
     * @param {Set<number | null | undefined>} landmarks
     */
    hiddenStepsAt(run, position, landmarks) {
        let end = position;
        for (; end < run.steps.length && (end === position || !landmarks.has(end)); end++) {
            const { session } = run.steps[end];
            if (!session || this.trace.sessions.includes(session)) break;
        }
        return end - position;
    }

    /**
     * @param {Run} run
     * @param {string} start what to call its first position
     */
    drawRun(run, start) {
        const end = endOf(run);
        const loop = loopOf(run);
        const landmarks = new Set([loop, ...run.remarks.map(({ at }) => at)]);
        const whole = element(
            "div",
            "run",
            this.row(run, 0, "", [element("span", "aside", start)])
        );
        let part = whole;
        for (let position = 0, remarks = 0; ;) {
            for (; remarks < run.remarks.length; remarks++) {
                if (position < end && run.remarks[remarks].at > position) break;
                part.append(this.drawRemark(run, run.remarks[remarks]));
            }
            if (position === end) break;
            if (position === loop) part = whole.appendChild(element("div", "loop"));
            const hidden = this.hiddenStepsAt(run, position, landmarks);
            const cells = hidden
                ? [element("span", "aside", `${counted(hidden, "step")} in other sessions`)]
                : this.cells(run, run.steps[position]);
            position += hidden || 1;
            part.append(this.row(run, position, hidden ? "⋮" : String(position), cells));
        }
        if (endingText(run)) part.append(element("p", `ending ${run.ending}`, endingText(run)));
        return whole;
    }

    /** @param {Run} run */
    shows(run) {
        const [first] = this.rows.get(run) || [];
        return Boolean(first) && !first[1].closest("details:not([open])");
    }

    /** @param {Scene} scene */
    show(scene) {
        this.element
            .querySelectorAll("[aria-current]")
            .forEach((row) => row.removeAttribute("aria-current"));
        const row = this.rowsOf(scene.run).get(scene.position);
        if (!row) return;
        row.setAttribute("aria-current", "step");
        let said = /** @type {Element} */ (row);
        while (said.nextElementSibling && said.nextElementSibling.matches("p")) {
            said = said.nextElementSibling;
        }
        reveal(this.element, said);
        reveal(this.element, row);
    }
}
