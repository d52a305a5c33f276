// Verdicts in words: the list of them all, and the summary of one.

const MOST_FINDINGS = 4;

/** What each built-in check says if it holds, and if it fails. */
const CHECK_WORDS = new Map([
    ["no-deadlock", ["The protocol never gets stuck.", "The protocol can get stuck."]],
    ["can-finish", ["An end is always within reach.", "A run can lose its way to every end."]],
    ["no-dead-action", ["Every action can happen.", "Some action can never happen."]],
    ["safe", ["No two tokens meet in one place.", "Two tokens can meet in one place."]],
    ["bounded", ["Tokens cannot pile up without limit.", "Tokens can pile up without limit."]],
    ["in-range", ["Every variable stays in its range.", "An effect can leave its range."]],
    [
        "commitments-well-used",
        ["Every act is in order.", "An act comes too soon, or from the wrong agent."],
    ],
    ["proper-completion", ["No end is reached twice.", "An end can be reached twice."]],
    ["commitments-kept", ["Every commitment is kept.", "A commitment can be broken."]],
]);

/** @param {Result} result */
function verdictClass(result) {
    return result.vacuous ? "vacuous" : result.verdict;
}

/** @param {Result} result */
function verdictWords(result) {
    if (result.vacuous) return "holds vacuously";
    if (result.verdict === "holds" && result.relies_on_fairness) return "holds if fair";
    return result.verdict;
}

/**
 * @param {Result[]} results
 * @param {Result["verdict"]} wanted
 */
function countVerdicts(results, wanted) {
    return results.filter(({ verdict }) => verdict === wanted).length;
}

/** @param {Result[]} results */
function tallyText(results) {
    const [failing, holding] = [countVerdicts(results, "fails"), countVerdicts(results, "holds")];
    const parts = [
        `${failing} ${failing === 1 ? "fails" : "fail"}`,
        `${countVerdicts(results, "unknown")} unknown`,
        `${holding} ${holding === 1 ? "holds" : "hold"}`,
    ];
    return parts.filter((part) => !part.startsWith("0")).join(", ");
}

/** @param {Model} model */
function statesText(model) {
    const digits = model.reachable_states;
    if (!digits) return model.infinite ? "infinitely many states" : "states not counted";
    if (digits.length <= 15) return counted(Number(digits), "state");
    return `about ${digits[0]}.${digits.slice(1, 3)}e${digits.length - 1} states`;
}

/**
 * @param {Model} model
 * @param {Map<Result, HTMLElement>} entries gains one for each result
 * @param {(result: Result) => void} choose
 */
function verdictList(model, entries, choose) {
    const failures = countVerdicts(model.results, "fails");
    const unknowns = countVerdicts(model.results, "unknown");
    const sessions = model.replicated.length > 0 ? `${counted(model.sessions, "session")}, ` : "";
    const summary = element("summary", "", [
        element("b", "", model.name),
        failures > 0 && element("span", "badge violated", `${failures} failing`),
        unknowns > 0 && element("span", "badge", `${unknowns} unknown`),
        element("small", "path", element("bdi", "", model.file)),
        element("small", "", model.refused ? "refused as bad input" : sessions + statesText(model)),
    ]);
    summary.title = model.file;
    const list = element("details", "model", summary);
    for (const result of model.refused ? [] : model.results) {
        // A long name may break after an underscore.
        const parts = result.name.split(/(?<=_)/).flatMap((part) => [part, element("wbr", "")]);
        const content = [element("span", "", parts), element("i", "", verdictWords(result))];
        const entry = button(`entry ${verdictClass(result)}`, content, result.formula || "", () =>
            choose(result)
        );
        entries.set(result, list.appendChild(entry));
    }
    return list;
}

/**
 * @param {Run} run
 * @param {number} position
 * @returns {Child[]}
 */
function stepWords(run, position) {
    const step = run.steps[position - 1];
    if (!step) return ["At the start"];
    if (step.moves) return [`After step ${position}`];
    const deed = step.silent ? step.action : `does “${step.action}”`;
    return [`At step ${position}, `, element("b", "", step.agent || "a token"), ` ${deed}`];
}

/**
 * What a remark says, after the first thing that is found true in the same place.
 * @param {Run} run
 * @param {Remark} remark
 * @returns {Child[]}
 */
function remarkWords(run, remark) {
    const position = Math.min(remark.at + Number(remark.about === "step"), endOf(run));
    const premise = run.remarks.find(({ at, holds }) => at === remark.at && holds);
    const isYet = premise && premise.formula && !remark.holds && remark.about !== "step";
    const verb = premise && premise.about === "step" ? "comes next" : "holds";
    const culprit =
        remark.culprit && remark.culprit > position ? `, at step ${remark.culprit}` : "";
    return [
        ...stepWords(run, position),
        position === 0 || run.steps[0].moves ? ", " : remark.about === "step" ? ", so " : ". Then ",
        ...(isYet ? [element("code", "", premise.formula), ` ${verb}, yet `] : []),
        ...(remark.gloss
            ? prose(remark.gloss + culprit)
            : [element("code", "", remark.formula), ` is ${remark.holds}`]),
        remark.kind === "look-alike" &&
            `: ${remark.agent || "the group"} cannot tell this state from another`,
        ". ",
    ];
}

/**
 * The turning point of a run, in a sentence or two.
 * @param {Run} run
 * @returns {Child[]}
 */
function gist(run) {
    const remark = decisiveRemark(run);
    const loop = loopOf(run);
    const end = endOf(run);
    const words = remark && remark.formula ? remarkWords(run, remark) : [];
    if (loop !== null) {
        const steps =
            loop + 1 === end ? `Step ${end} repeats` : `Steps ${loop + 1} to ${end} repeat`;
        return [...words, `${steps} for ever.`];
    }
    if (words.length === 0 && end > 0) words.push(...stepWords(run, end), ". ");
    return [...words, run.ending === "deadlock" && "The run ends in a deadlock."];
}

/**
 * Those whom a failed check blames. Of a property, a run shows only who breaks a commitment on it.
 * @param {Result} result
 */
function blame(result) {
    if (result.blamed)
        return element("p", "blame", ["To blame: ", element("b", "", result.blamed)]);
    const broken = (
        result.verdict === "fails" && result.trace ? result.trace.commitments : []
    ).find(({ bindings }) => bindings.some(({ fate }) => fate === "violated"));
    return (
        broken &&
        element("p", "blame", [
            element("b", "", broken.debtor),
            ` breaks ${broken.name} on this run`,
        ])
    );
}

/** @param {Result} result */
function findingList(result) {
    const items = (result.findings || []).map(({ text, line }) =>
        element("p", "finding", [
            ...prose(text),
            Boolean(line) &&
                !text.includes(`line ${line}`) &&
                element("small", "", ` line ${line}`),
        ])
    );
    const rest = items.splice(MOST_FINDINGS);
    const more = element("details", "", [
        element("summary", "", `and ${rest.length} more`),
        ...rest,
    ]);
    return rest.length > 0 ? [...items, more] : items;
}

/** @param {Result} result */
function verdictSummary(result) {
    const meanings = (result.kind === "check" && CHECK_WORDS.get(result.name)) || [];
    const meaning = meanings[["holds", "fails"].indexOf(result.verdict)];
    const why = result.verdict === "unknown" ? "Reason" : "No trace";
    return element("section", `summary ${verdictClass(result)}`, [
        element("header", "", [
            element("h2", "", [`${result.name} `, element("i", "", verdictWords(result))]),
            result.formula ? element("code", "formula", result.formula) : element("p", "", meaning),
            blame(result),
        ]),
        ...findingList(result),
        result.trace && element("p", "gist", gist(result.trace)),
        result.reason && element("p", "", prose(`${why}: ${result.reason}`)),
        ...(result.notes || []).map((note) => element("p", "note", prose(note))),
    ]);
}

/**
 * The nodes that a failed check names; or the actions that fail to happen; or else those at which
 * the run goes wrong.
 * @param {Result} result
 */
function failingNodes(result) {
    if (result.verdict !== "fails") return [];
    const named = (result.findings || []).map(({ node }) => node).filter((node) => node !== null);
    const run = result.trace;
    if (!run) return named;
    if (named.length > 0) return named.slice(0, MOST_FINDINGS);
    const remark = decisiveRemark(run);
    if (remark && remark.missed) return remark.missed;
    const position = decisivePosition(run);
    const loop = loopOf(run);
    const first = loop !== null && position === endOf(run) ? loop : Math.max(position - 1, 0);
    return run.steps.slice(first, position).map(({ node }) => node);
}
