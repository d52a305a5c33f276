// The files of this folder are joined into one script, and only define things. The data is the JSON
// report (docs/report.schema.json) with what html.c and scenes.c add.

/**
 * @typedef {object} Token
 * @property {number | null} node that it is in front of; null for a message
 * @property {number | null} edge on which it waits for a join
 * @property {number} count
 * @property {string} text
 */

/** @typedef {Record<string, Token[]>} TokensBySession */

/**
 * @typedef {object} Step
 * @property {string} agent
 * @property {string} action
 * @property {Record<string, string>} changes
 * @property {number} [session]
 * @property {boolean} [silent]
 * @property {boolean} [stay] a dead end repeats
 * @property {Record<string, string>} [moves] a joint action, by agent
 * @property {number | null} [node]
 * @property {string | null} [addressee]
 * @property {number[]} [edges] that its tokens travel
 * @property {TokensBySession} [tokens] afterwards, where they moved
 */

/**
 * @typedef {object} Remark
 * @property {"value" | "branch" | "look-alike" | "strategy"} kind
 * @property {number} at
 * @property {string | null} formula
 * @property {boolean} holds
 * @property {string} text
 * @property {"state" | "step" | "run"} about
 * @property {string} [gloss] the same in plain words
 * @property {number} [culprit] the position by which the run has broken the formula
 * @property {number[]} [missed] the actions that the formula waits for in vain
 * @property {string} [agent]
 * @property {number} [branch_at]
 * @property {Run} [branch]
 */

/** @typedef {"fulfilled" | "excused" | "violated" | "open"} Fate */

/**
 * @typedef {object} Commitment
 * @property {string} name
 * @property {string} debtor
 * @property {string} creditor
 * @property {string} content
 * @property {boolean} made at the start
 * @property {{at: number, name: string}[]} acts
 * @property {{at: number, fate: Fate}[]} bindings
 */

/**
 * A position in a run is the number of steps that have been taken.
 * @typedef {object} Run
 * @property {Step[]} steps
 * @property {number | null} loop
 * @property {number} [pump]
 * @property {"open" | "loop" | "final" | "deadlock"} ending
 * @property {Remark[]} remarks
 * @property {{name: string, start: string, session: number}[]} variables
 * @property {Commitment[]} commitments
 * @property {TokensBySession} tokens at the start
 */

/** @typedef {Run & {sessions: number[], session?: number}} Trace `sessions` are those shown */

/**
 * @typedef {object} Result
 * @property {string} name
 * @property {"check" | "property"} kind
 * @property {"holds" | "fails" | "unknown"} verdict
 * @property {string} [formula]
 * @property {string} [reason]
 * @property {string} [blamed]
 * @property {boolean} [vacuous]
 * @property {boolean} [relies_on_fairness]
 * @property {{text: string, node: number | null, line?: number}[]} [findings]
 * @property {string[]} [notes]
 * @property {Trace} [trace]
 */

/**
 * @typedef {object} Model
 * @property {string} file
 * @property {string} name
 * @property {string[]} agents
 * @property {string[]} replicated
 * @property {number} sessions
 * @property {string | null} reachable_states
 * @property {boolean} [infinite]
 * @property {boolean} refused
 * @property {string} [no_picture] why there is none
 * @property {Result[]} results
 */

/**
 * @typedef {object} CheckReport
 * @property {string} troth its version
 * @property {Model[]} models
 * @property {{file: string, reason: string}[]} unread
 * @property {string[]} warnings
 * @property {string[]} errors
 */
