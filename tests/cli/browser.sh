# shellcheck shell=bash
# Drives headless Chromium through its DevTools protocol, on a pair of pipes.
# CHROMIUM names the browser if it is not on the PATH as `chromium`.
# shellcheck source=tests/cli/harness.sh
source tests/cli/harness.sh

browser_message=0
browser_session=

# browser_call METHOD PARAMETERS: leaves the answer in `reply`, and adds events to the file `events`.
browser_call() {
    printf '{"id":%d,"method":"%s","params":%s%s}\0' $((++browser_message)) "$1" "$2" \
        "${browser_session:+,\"sessionId\":$browser_session}" >&"$to_browser"
    while IFS= read -r -d '' -t 120 -u "$from_browser" reply; do
        [[ $reply == "{\"id\":$browser_message,\"error\""* ]] && fail "$1: $reply"
        [[ $reply == "{\"id\":$browser_message,"* ]] && return
        printf '%s\n' "$reply" >>events
    done
    fail "the browser did not answer $1: $(tail -n 5 browser.log)"
}

# The browser ends when its pipe is closed.
browser_stop() {
    exec {to_browser}>&-
    wait "$browser_id" || true
}

# browser_start WIDTH HEIGHT
browser_start() {
    local flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-sync
        --disable-background-networking --disable-component-update --disable-dev-shm-usage
        --user-data-dir="$PWD/profile" --remote-debugging-pipe)
    ((EUID != 0)) || flags+=(--no-sandbox)
    mkfifo requests replies
    "${CHROMIUM:-chromium}" "${flags[@]}" 3<requests 4>replies >browser.log 2>&1 &
    browser_id=$!
    exec {to_browser}>requests {from_browser}<replies
    trap 'browser_stop; rm -rf "$scratch"' EXIT
    browser_call Target.createTarget '{"url":"about:blank"}'
    browser_call Target.attachToTarget "$(jq -c '.result + {flatten: true}' <<<"$reply")"
    browser_session=$(jq .result.sessionId <<<"$reply")
    for domain in Runtime Log Network; do
        browser_call $domain.enable '{}'
    done
    browser_call Emulation.setDeviceMetricsOverride \
        "{\"width\":$1,\"height\":$2,\"deviceScaleFactor\":1,\"mobile\":false}"
}

# evaluate EXPRESSION: leaves its value, as text, in `value`. In it, `all(SELECTOR)` is a list of
# elements, and `text(SELECTOR)` their words with "|" between them.
evaluate() {
    local helpers='const all = (selector) => [...document.querySelectorAll(selector)];
        const text = (selector) => all(selector).map((each) => each.textContent).join("|");'
    browser_call Runtime.evaluate "$(jq -cn --arg code "(async () => { $helpers return $1; })()" \
        '{expression: $code, returnByValue: true, awaitPromise: true}')"
    value=$(jq -r '.result | .exceptionDetails.exception.description // .result.value' <<<"$reply")
}

# visit FILE
visit() {
    browser_call Page.navigate "$(jq -cn --arg path "$PWD/$1" '{url: ("file://" + $path)}')"
    evaluate 'document.readyState === "complete" ||
        new Promise((loaded) => addEventListener("load", loaded))'
}

# page_has EXPRESSION VALUE
page_has() {
    evaluate "$1"
    [[ $value == "$2" ]] || fail "$1 is '$value', not '$2'"
}

# press KEY
press() {
    browser_call Input.dispatchKeyEvent "{\"type\":\"rawKeyDown\",\"key\":\"$1\"}"
}

# click EXPRESSION: with the mouse, in the middle of that element.
click() {
    evaluate "[$1].map((target) => {
        target.scrollIntoView({block: 'center'});
        const box = target.getBoundingClientRect();
        return '\"x\":' + (box.x + box.width / 2) + ',\"y\":' + (box.y + box.height / 2);
    })[0]"
    for type in mousePressed mouseReleased; do
        browser_call Input.dispatchMouseEvent \
            "{\"type\":\"$type\",$value,\"button\":\"left\",\"clickCount\":1}"
    done
}

# No page so far has thrown, logged, or asked for anything but itself.
browser_was_quiet() {
    jq -c 'select((.method | test("exceptionThrown|consoleAPICalled|entryAdded")) or
        (.method == "Network.requestWillBeSent" and
            (.params.request.url | test("^file://.*\\.html$|^data:,$") | not)))' events >noise
    [[ ! -s noise ]] || fail "the browser reported: $(cat noise)"
}
