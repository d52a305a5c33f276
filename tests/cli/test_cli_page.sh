#!/usr/bin/env bash
# The page that `--html` writes, in a browser.
# shellcheck source=tests/cli/browser.sh
source tests/cli/browser.sh
browser_start 1400 860

entry() {
    echo "all('.entry').find((each) => each.firstChild.textContent === '$1')"
}
current_node='text(".node.current > title")'

# It opens at the failure, and says what is wrong.
run 1 check community.puml -D N=2 --html community.html
visit community.html
page_has 'text("h2")' 'liveness fails'
page_has 'text(".gist").includes("Accept cannot happen any more")' true
page_has 'text(".node.failing > title")' '"Accept join"|"Accept join"'
page_has 'text(".heads b")' 'Master|Slave[1]|Slave[2]'
page_has 'text(".commitments .badge")' 'made, not binding|kept on this run'
page_has 'text(".token text")' 1

# Keys and clicks step, and the tokens, variables and commitments follow.
diagram sale.puml '|Seller|' start ':Create goods;' '|Buyer|' ':Accept goods;' ':Pay' \
    'paid := true;' '|Seller|' ':Ship;' stop
printf '%s\n' 'var paid : bool = false' 'commitment goods = PC(Seller, Buyer, F Ship)' >sale.troth
run 1 check sale.puml -p 'AG not done' --html sale.html
visit sale.html
page_has 'text(".counter")' 'Step 4 of 4'
press Home
page_has 'text(".counter")' 'Step 0 of 4'
page_has 'text(".commitments .badge")' 'not made'
page_has 'text(".token title")' 'before "Create goods"'
evaluate 'all(".token")[0].style.transform'
place=$value
press ArrowRight
page_has "$current_node" '"Create goods"'
page_has "all('.token')[0].style.transform !== '$place'" true
page_has 'text(".commitments .changed :is(b, .badge)")' 'Seller|Buyer|made, not binding'
click 'all(".forward")[0]'
page_has 'text("[aria-current] .arrow.leftward")' 'Accept goods'
page_has 'text(".commitments :is(.badge, .last-act)")' 'kept on this run|last act: Accept'
click 'all("button.row")[3]'
page_has 'text(".counter")' 'Step 3 of 4'
page_has 'text(".variables .changed td")' 'paid|true'
press ArrowLeft
page_has 'text(".variables td")' 'paid|false'
press End
press ArrowRight
page_has '[text(".counter"), all(".token").length].join()' 'Step 4 of 4,0'
click "$(entry no-deadlock)"
page_has '[text("h2"), all(".picture").length, all(".chart, .failing").length].join()' \
    'no-deadlock holds,1,0'

# Several files: blame, a loop, notes, a look-alike state, joint actions and a refusal.
diagram debt.puml '|Seller|' start ':Create goods;' '|Buyer|' ':Accept goods;' '|Seller|' \
    'while (ready?) is (no)' ':Wait;' ':Apologise;' 'endwhile (yes)' ':Ship;' stop
printf '%s\n' 'commitment goods = PC(Seller, Buyer, F Ship)' \
    'property idle: AG (Wait and Ship -> done)' 'property patient: G not Apologise' >debt.troth
write_ispl light.ispl
echo nonsense >bad.ispl
run 2 check debt.puml "$project/examples/two-phase-commit/broken.puml" light.ispl bad.ispl \
    --html several.html
visit several.html
page_has 'text(".blame")' 'To blame: Seller'
page_has 'text(".commitments .badge")' 'broken on this run'
page_has 'text(".note").includes("fair choices")' true
page_has 'text(".loop .box").split("|").sort().join()' 'Apologise,Wait'
press End
press ArrowRight
page_has 'all(".loop button")[0].getAttribute("aria-current")' step
page_has 'text(".messages.fails p").startsWith("bad.ispl:1:")' true
click "$(entry idle)"
page_has 'text("h2")' 'idle holds vacuously'
click "$(entry patient)"
page_has 'text(".node.failing > title")' '"Apologise"'
click "$(entry informed)"
page_has 'text(".branch .alike")' 'To Participant[1], this looks the same'
click 'all(".branch button.row")[1]'
page_has 'text(".counter").startsWith("Branch, step 1 of")' true
press ArrowLeft
press ArrowLeft
page_has 'text(".counter").startsWith("Step")' true
click 'all(".entry.fails").pop()'
page_has '[all(".picture").length, text(".heads b"), text(".loop .box")].join()' '0,Light,wait'

# Of a large community only a few sessions are shown, and the steps of the rest are one row.
run 1 check "$project/examples/two-phase-commit/broken.puml" -D N=40 --only agreement \
    --html large.html
visit large.html
page_has 'all(".heads b").length' 4
page_has 'all("button.row").length < 15 && /\d\d steps in other sessions/.test(text(".aside"))' true

# Without Graphviz the tokens are told in words.
PATH=$PWD/nowhere "$TROTH" check community.puml -D N=2 --html bare.html >out 2>err || true
visit bare.html
page_has 'text(".no-picture").includes("install Graphviz")' true
press Home
page_has 'text(".waiting td")' 'session 1: before "Create join"|session 2: before "Create join"'

# Words stay words, in a file's name, a title, a lane, an action and a finding.
words='</script><!--<i id=x>"&amp;'
xml='&lt;/script>&lt;!--&lt;i id=x>&quot;&amp;amp;'
cat >'<i id=x>.bpmn' <<END
<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" name="$xml">
  <process id="p" name="$xml">
    <laneSet><lane id="l" name="$xml"><flowNodeRef>t</flowNodeRef></lane></laneSet>
    <startEvent id="s"/><task id="t" name="$xml"/><task id="u" name="$xml$xml"/>
    <exclusiveGateway id="x"/><parallelGateway id="j"/>
    <sequenceFlow id="a" sourceRef="s" targetRef="x"/>
    <sequenceFlow id="b" sourceRef="x" targetRef="t" name="$xml"/>
    <sequenceFlow id="c" sourceRef="x" targetRef="u"/>
    <sequenceFlow id="d" sourceRef="t" targetRef="j"/>
    <sequenceFlow id="e" sourceRef="u" targetRef="j"/>
  </process>
</definitions>
END
run 1 check '<i id=x>.bpmn' --html odd.html
visit odd.html
page_has 'all("#x").length + all("script").length' 2
page_has 'text(".path")' '<i id=x>.bpmn'
page_has 'all(".lane text")[0].textContent' "$words"
page_has "text('.chart .box').startsWith('$words') && text('.finding').includes('$words')" true

browser_was_quiet
