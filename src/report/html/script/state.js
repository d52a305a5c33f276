// The tables that describe one position of a run.

/** @type {Record<Fate, string>} */
const FATE_WORDS = {
    fulfilled: "kept on this run",
    excused: "excused on this run",
    violated: "broken on this run",
    open: "binding",
};

/**
 * @param {Commitment} commitment
 * @param {Scene} scene
 */
function commitmentRow(commitment, scene) {
    const isMade = scene.values.get(commitment.name) === "true";
    const binding = commitment.bindings.filter(({ at }) => at <= scene.position).pop();
    const isNew =
        (binding && binding.at === scene.position) ||
        (scene.step && Object.keys(scene.step.changes).includes(commitment.name));
    const status = binding
        ? element("span", `badge ${binding.fate}`, FATE_WORDS[binding.fate])
        : element("span", "badge", isMade ? "made, not binding" : "not made");
    const act = commitment.acts.filter(({ at }) => at <= scene.position).pop();
    const terms = element("div", "terms", [
        `${commitment.name}: `,
        element("code", "", commitment.content),
    ]);
    terms.title = commitment.content;
    return element("tr", `${isMade ? "" : "absent"} ${isNew ? "changed" : ""}`, [
        element("td", "", [
            element("b", "", commitment.debtor),
            " → ",
            element("b", "", commitment.creditor),
            terms,
        ]),
        element("td", "", [
            status,
            act && element("div", "terms last-act", `last act: ${act.name}`),
        ]),
    ]);
}

/**
 * @param {Trace} trace
 * @param {Scene} scene
 */
function variableRows(trace, scene) {
    const changed = new Set(Object.keys(scene.step ? scene.step.changes : {}));
    return scene.run.variables.map(({ name, session }) =>
        element("tr", changed.has(name) ? "changed" : "", [
            element("td", `name ${sessionClass(trace, session)}`, name),
            element("td", "", element("code", "", scene.values.get(name))),
        ])
    );
}

/**
 * @param {Trace} trace
 * @param {Scene} scene
 * @param {boolean} namesSessions
 * @param {boolean} isDrawn so that only messages need words
 */
function tokenRows(trace, scene, namesSessions, isDrawn) {
    return trace.sessions.flatMap((session) =>
        (scene.tokens[session] || [])
            .filter(({ node }) => node === null || !isDrawn)
            .map(({ text }) => (namesSessions ? `session ${session}: ${text}` : text))
            .map((text) => element("tr", "", element("td", "", text)))
    );
}

/**
 * If so, their table stays while it is empty, and the panels keep their places.
 * @param {Run} run
 */
function hasMessages(run) {
    return run.steps.some(({ tokens }) =>
        Object.values(tokens || {}).some((held) => held.some(({ node }) => node === null))
    );
}

/**
 * @param {Model} model
 * @param {Trace} trace
 * @param {Scene} scene
 * @param {boolean} isDrawn
 */
function statePanels(model, trace, scene, isDrawn) {
    /** @type {(className: string, title: string, rows: HTMLElement[]) => HTMLElement[]} */
    const table = (className, title, rows) =>
        rows.length > 0 ? [panel(className, title, element("table", "", rows))] : [];
    const commitments = scene.run.commitments.map((each) => commitmentRow(each, scene));
    const tokens = tokenRows(trace, scene, model.replicated.length > 0, isDrawn);
    if (tokens.length === 0 && hasMessages(scene.run)) {
        tokens.push(element("tr", "absent", element("td", "", "none")));
    }
    return [
        ...table("commitments", "Who owes what to whom", commitments),
        ...table("variables", "Variables", variableRows(trace, scene)),
        ...table("waiting", isDrawn ? "Messages" : "Tokens", tokens),
    ];
}
