#!/usr/bin/env bash
# `troth export --to dot|svg`, and what the page holds before any script runs.
# shellcheck source=tests/cli/harness.sh
source tests/cli/harness.sh

# query FILE XPATH VALUE
query() {
    local found
    found=$(sed 's/ xmlns="[^"]*"//' "$1" | xmllint --xpath "$2" -) || fail "$1 is not XML"
    [[ $found == "$3" ]] || fail "$2 is '$found' in $1, not '$3'"
}

# boxes FILE CLASS: the left, top, width and height of each such rectangle.
boxes() {
    sed -nE 's/.*<rect class="'"$2"'" x="([^"]*)" y="([^"]*)" width="([^"]*)" height="([^"]*)".*/\1 \2 \3 \4/p' "$1"
}

# No two boxes overlap, and no arrow passes through one.
is_tidy() {
    awk 'NR == FNR { left[NR] = $1; top[NR] = $2; right[NR] = $1 + $3; bottom[NR] = $2 + $4; n = NR; next }
        function meets(i, x1, y1, x2, y2) {
            return (x1 > left[i] + 1 || x2 > left[i] + 1) && (x1 < right[i] - 1 || x2 < right[i] - 1) &&
                (y1 > top[i] + 1 || y2 > top[i] + 1) && (y1 < bottom[i] - 1 || y2 < bottom[i] - 1)
        }
        { for (k = 1; k + 3 <= NF; k += 2) for (i = 1; i <= n; i++) faults += meets(i, $k, $(k + 1), $(k + 2), $(k + 3)) }
        END {
            for (i = 1; i <= n; i++) for (j = 1; j < i; j++) faults += meets(i, left[j], top[j], right[j], bottom[j])
            exit faults > 0 || FNR == NR
        }' <(grep -v 'node point' "$1" | boxes /dev/stdin body) \
        <(sed -nE 's/^<g class="edge[^>]*><path class="line" d="([^"]*)".*/\1/p' "$1" | tr MLQ ' ') ||
        fail "shapes or arrows collide in $1"
}

# Each action lies within the lane of its agent, and lanes stand side by side at one height.
run 0 export pnaws.puml --to svg -o pnaws.svg
query pnaws.svg 'count(//g[@class="node action"])' 11
lane='//g[@class="lane"]'
query pnaws.svg "concat(${lane}[1], '|', ${lane}[2])" 'Master|Slave × 3'
query pnaws.svg "${lane}[1]/rect[1]/@x + ${lane}[1]/rect[1]/@width = ${lane}[2]/rect[1]/@x" true
query pnaws.svg "${lane}[1]/rect[1]/@height = ${lane}[2]/rect[1]/@height" true
query pnaws.svg "count(//g[@class='node action'][rect/@x + rect/@width < ${lane}[2]/rect[1]/@x])" 5
query pnaws.svg "count(//g[@class='node action'][rect/@x > ${lane}[2]/rect[1]/@x])" 6
for model in "$project"/examples/*/*.puml; do
    run 0 export "$model" --to svg -o example.svg
    is_tidy example.svg
done

run 0 export pnaws.puml --to dot -o pnaws.dot
dot -Tsvg pnaws.dot | sed '/DOCTYPE/,+1d' >graphviz.svg
query graphviz.svg 'count(//g[@class="cluster"])' 2
query graphviz.svg 'count(//g[@class="node"][text = "Accept join"])' 2

# Words stay words.
words='</script> <!-- "q" &amp; \N'
cat >odd.bpmn <<END
<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:di="http://www.omg.org/spec/BPMN/20100524/DI"
    xmlns:dc="http://www.omg.org/spec/DD/20100524/DC" xmlns:dd="http://www.omg.org/spec/DD/20100524/DI">
  <process id="p">
    <startEvent id="s"/>
    <task id="t" name='&lt;/script> &lt;!-- "q" &amp;amp; \N'/>
    <sequenceFlow id="f" sourceRef="s" targetRef="t"/>
  </process>
  <di:BPMNDiagram><di:BPMNPlane bpmnElement="p">
    <di:BPMNShape bpmnElement="s"><dc:Bounds x="100" y="222" width="36" height="36"/></di:BPMNShape>
    <di:BPMNShape bpmnElement="t"><dc:Bounds x="400" y="200" width="300" height="80"/></di:BPMNShape>
    <di:BPMNEdge bpmnElement="f"><dd:waypoint x="136" y="240"/><dd:waypoint x="400" y="250"/></di:BPMNEdge>
  </di:BPMNPlane></di:BPMNDiagram>
</definitions>
END
run 0 export odd.bpmn --to svg -o odd.svg
query odd.svg 'string(//g[@class="node action"]/text)' "$words"
run 0 export odd.bpmn --to dot -o odd.dot
dot -Tjson odd.dot >out
json '[.objects[]._ldraw_[]?.text // empty] | join(" ") | contains("</script> <!-- \"q\" &amp; \\N")'

# A file's own coordinates are kept, and need no Graphviz.
without_graphviz() {
    local expected=$1 real=$TROTH
    shift
    TROTH='env' run "$expected" PATH="$PWD/tools" "$real" "$@"
}
mkdir tools
without_graphviz 0 export odd.bpmn --to svg
says out 'x="400" y="200" width="300" height="80"'
says out 'd="M136 240L400 250"'
without_graphviz 0 export pnaws.puml --to dot
without_graphviz 2 export pnaws.puml --to svg
says err "cannot draw pnaws.puml: Graphviz's \`dot\` is not on the PATH"
says err 'install Graphviz'
without_graphviz 0 check pnaws.puml --html page.html
says page.html 'The diagram is not drawn'

# A Graphviz that fails, or that says nothing of use.
for behaviour in 'exit 1' 'echo; echo node 99999 1 1' 'exit 0'; do
    printf '#!/bin/sh\n%s\n' "$behaviour" >tools/dot
    chmod +x tools/dot
    without_graphviz 2 export pnaws.puml --to svg
    says err "Graphviz's \`dot\` failed"
done

# The job's limits reach the program that it runs.
printf '#!/bin/sh\nexec %s 600\n' "$(command -v sleep)" >tools/dot
without_graphviz 3 export pnaws.puml --to svg --timeout 0.3

mapfile -t actions < <(seq -f ':step %g;' 2001)
diagram long.puml start "${actions[@]}"
run 2 export long.puml --to svg
says err 'more than 2000 nodes'
run 0 export long.puml --to dot

write_ispl light.ispl
run 2 export light.ispl --to svg
says err 'no diagram to draw'

# Equal runs give equal pages, which can be read without scripts.
run 1 check community.puml -D N=2 --html page.html
run 1 check community.puml -D N=2 --html again.html
cmp page.html again.html
says page.html 'Counterexample for session 1, in 6 steps'
