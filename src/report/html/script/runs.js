// What is the case at each position of a run.

/**
 * @typedef {object} Scene
 * @property {Run} run
 * @property {number} position
 * @property {Step | undefined} step that led here
 * @property {Map<string, string>} values of variables and commitments
 * @property {TokensBySession} tokens
 */

/**
 * The last position. Staying in a dead end is no step.
 * @param {Run} run
 */
function endOf(run) {
    return run.steps.filter((step) => !step.stay).length;
}

/**
 * The position to which the end of the run leads back, or null.
 * @param {Run} run
 */
function loopOf(run) {
    if (run.pump !== undefined) return run.pump;
    return run.ending === "loop" ? run.loop : null;
}

/**
 * @param {Run} run
 * @param {number} position
 * @returns {Scene}
 */
function sceneAt(run, position) {
    const values = new Map(run.variables.map(({ name, start }) => [name, start]));
    for (const { name, made } of run.commitments) values.set(name, String(made));
    const tokens = Object.assign({}, run.tokens);
    for (const step of run.steps.slice(0, position)) {
        for (const [name, value] of Object.entries(step.changes)) values.set(name, value);
        Object.assign(tokens, step.tokens);
    }
    return { run, position, step: run.steps[position - 1], values, tokens };
}

/**
 * The remark that settles the verdict: of the latest, the first that has a branch, or else the
 * innermost.
 * @param {Run} run
 * @returns {Remark | undefined}
 */
function decisiveRemark(run) {
    const last = run.remarks[run.remarks.length - 1];
    return run.remarks.find((remark) => remark.at === last.at && remark.branch) || last;
}

/**
 * Where a reader should look first.
 * @param {Run} run
 */
function decisivePosition(run) {
    const remark = decisiveRemark(run);
    if (remark && remark.culprit !== undefined) return Math.min(remark.culprit, endOf(run));
    if (!remark || remark.about === "run") return endOf(run);
    return Math.min(remark.at + Number(remark.about === "step"), endOf(run));
}

/**
 * The run and all its branches.
 * @param {Run} run
 * @returns {Run[]}
 */
function runsWithin(run) {
    return [run].concat(run.remarks.flatMap(({ branch }) => (branch ? runsWithin(branch) : [])));
}

/**
 * The class that gives a shown session its colour.
 * @param {Trace} trace
 * @param {number | undefined} session
 */
function sessionClass(trace, session) {
    return session ? `session-${trace.sessions.indexOf(session)}` : "";
}
