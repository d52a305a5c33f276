// The activity diagram, with tokens on it.

const TOKEN_RADIUS = 9;
const LEAST_FITTED_SCALE = 0.55;

class Diagram {
    /**
     * @param {SVGSVGElement} svg
     * @param {boolean} numbersTokens with their sessions
     */
    constructor(svg, numbersTokens) {
        this.svg = svg;
        this.numbersTokens = numbersTokens;
        this.nodes = this.groupsBy("node");
        this.edges = this.groupsBy("edge");
        this.tokenLayer = svg.appendChild(svgElement("g", {}));
        this.viewport = element("div", "viewport", svg);
        const tools = element("div", "tools", [
            button("", "−", "Zoom out", () => this.zoom(this.scale() / 1.25)),
            button("", "+", "Zoom in", () => this.zoom(this.scale() * 1.25)),
            button("", "Fit", "Show the whole diagram", () => this.fit(0)),
        ]);
        this.element = panel("diagram", "Diagram", this.viewport, tools);
    }

    /** @param {string} key */
    groupsBy(key) {
        const groups = Array.from(this.svg.querySelectorAll("g")).filter((g) => key in g.dataset);
        return new Map(groups.map((group) => [Number(group.dataset[key]), group]));
    }

    /** The class that arranges the other panels round it. */
    proportions() {
        const { width, height } = this.svg.viewBox.baseVal;
        if (width > 1100 && width > 2 * height) return "wide";
        return width > 1.1 * height ? "squat" : "tall";
    }

    scale() {
        return this.svg.width.baseVal.value / this.svg.viewBox.baseVal.width;
    }

    /** @param {number} scale */
    zoom(scale) {
        const { width, height } = this.svg.viewBox.baseVal;
        this.svg.setAttribute("width", String(width * scale));
        this.svg.setAttribute("height", String(height * scale));
    }

    /** @param {number} least scale */
    fit(least = LEAST_FITTED_SCALE) {
        const { width, height } = this.svg.viewBox.baseVal;
        const room = this.viewport.getBoundingClientRect();
        const fitting = Math.min((room.width - 20) / width, (room.height - 20) / height, 1.15);
        this.zoom(Math.max(fitting, least));
    }

    /**
     * Gives a class to these groups and to no others.
     * @param {Map<number, SVGGElement>} groups
     * @param {string} className
     * @param {(number | null | undefined)[]} indexes
     */
    static mark(groups, className, indexes) {
        const marked = new Set(indexes);
        groups.forEach((group, index) => group.classList.toggle(className, marked.has(index)));
    }

    /** @param {(number | null | undefined)[]} nodes */
    markFailing(nodes) {
        Diagram.mark(this.nodes, "failing", nodes);
        this.revealMarked(".failing");
    }

    /** @param {string} selector */
    revealMarked(selector) {
        const marked = this.svg.querySelector(selector);
        if (marked) reveal(this.viewport, marked);
    }

    /**
     * Points along an edge, up to where a token waits at its end.
     * @param {SVGGElement} edge
     * @returns {{x: number, y: number}[]}
     */
    static pointsAlong(edge) {
        const line = /** @type {SVGPathElement} */ (edge.firstElementChild);
        const length = Math.max(line.getTotalLength() - TOKEN_RADIUS + 2, 0);
        const count = Math.min(Math.ceil(length / 10), 40) || 1;
        return Array.from({ length: count + 1 }, (_, i) =>
            line.getPointAtLength((length * i) / count)
        );
    }

    /**
     * The drawn edges by which a step brought a token to where it rests, in order.
     * @param {Token} token
     * @param {Step | undefined} step
     */
    wayTo(token, step) {
        const unused = ((step && step.edges) || []).flatMap((edge) => this.edges.get(edge) || []);
        const waitsOn = token.edge === null ? undefined : this.edges.get(token.edge);
        /** @type {SVGGElement[]} */
        const way = [];
        for (let node = String(token.node); ;) {
            const last = unused.map((edge) => edge.dataset.to).lastIndexOf(node);
            const index = waitsOn && way.length === 0 ? unused.indexOf(waitsOn) : last;
            if (index < 0) return way;
            way.unshift(unused.splice(index, 1)[0]);
            node = String(way[0].dataset.from);
        }
    }

    /**
     * At the end of the edge that it came by or, failing that, on the corner of its node.
     * @param {Token} token
     * @param {Step[]} steps of its session so far, the latest first
     */
    restingPlace(token, steps) {
        const ways = token.edge === null ? steps.flatMap((step) => step.edges || []) : [token.edge];
        const edge = ways
            .flatMap((index) => this.edges.get(index) || [])
            .concat(Array.from(this.edges.values()))
            .find((group) => group.dataset.to === String(token.node));
        if (edge) return Diagram.pointsAlong(edge).pop();
        const node = this.nodes.get(Number(token.node));
        const body = /** @type {SVGGraphicsElement | null} */ (node && node.querySelector(".body"));
        return body ? body.getBBox() : undefined;
    }

    /**
     * @param {Token} token
     * @param {number} session
     * @param {string} colour a class
     */
    drawToken(token, session, colour) {
        const group = this.tokenLayer.appendChild(svgElement("g", { class: `token ${colour}` }));
        group.appendChild(svgElement("title", {})).textContent = token.text;
        group.append(svgElement("circle", { r: TOKEN_RADIUS }));
        const number = this.numbersTokens ? String(session) : "";
        const label = svgElement("text", { y: 3.5, "font-size": number.length > 2 ? 7 : 10 });
        group.appendChild(label).textContent =
            token.count > 1 ? `${number}×${token.count}` : number;
        return group;
    }

    /**
     * @param {Trace} trace
     * @param {Scene} scene
     * @param {boolean} animates the step that led here
     */
    show(trace, scene, animates) {
        const { step } = scene;
        const past = scene.run.steps.slice(0, scene.position).reverse();
        Diagram.mark(
            this.edges,
            "travelled",
            past.flatMap((earlier) => earlier.edges || [])
        );
        Diagram.mark(this.edges, "current", (step && step.edges) || []);
        Diagram.mark(this.nodes, "current", step && !step.silent ? [step.node] : []);
        this.tokenLayer.replaceChildren();
        /** @type {Map<string, number>} */
        const crowds = new Map();
        /** @type {(point: {x: number, y: number}) => string} */
        const translation = ({ x, y }) => `translate(${x}px, ${y}px)`;
        for (const session of trace.sessions) {
            const own = past.filter((earlier) => earlier.tokens && session in earlier.tokens);
            for (const token of scene.tokens[session] || []) {
                const place = token.node === null ? undefined : this.restingPlace(token, own);
                if (!place) continue;
                const crowd = crowds.get(translation(place)) || 0;
                crowds.set(translation(place), crowd + 1);
                const rest = { x: place.x + crowd * 2 * TOKEN_RADIUS, y: place.y };
                const drawn = this.drawToken(token, session, sessionClass(trace, session));
                drawn.style.transform = translation(rest);
                const way = animates && own[0] === step ? this.wayTo(token, step) : [];
                const frames = way.flatMap(Diagram.pointsAlong).map(translation);
                if (frames.length > 0) {
                    drawn.animate({ transform: [...frames, translation(rest)] }, 450);
                }
            }
        }
        this.revealMarked(step && !step.silent ? ".node.current" : ".token");
    }
}
