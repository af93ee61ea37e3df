/* Builds the overview, or one function, from the JSON that html.c writes. Text from the file enters
 * the document only as text nodes and attribute values.
 *
 *   function  [fragment, ...]
 *   fragment  [name or null, summary, text if it has no call site, [site, ...], CIE index, FDE, LSDA]
 *   site      [range, source, landing pad, chain index, [record offset, ...], [file index, line, ...]]
 *   layout    [title, address, bytes in hexadecimal, [size, kind index, value, ...]]
 *   kind      [name, encoding, the subtable that it starts or null, whether it starts a record]
 *   chain     [[class, text], ...]
 */
"use strict";
const PAGE_ROW_COUNT = 200;
const ERROR_EXAMPLE_COUNT = 100;
const BYTES_PER_ROW = 4;
/* Above this number of fields, an LSDA's rows are built only when it is expanded. */
const MAX_EXPANDED_FIELD_COUNT = 3000;

const index = JSON.parse(document.getElementById("index").textContent);
let shared = null; /* the chains, field kinds, CIEs and sources, which come last in the page */
const view = document.getElementById("view");
const searchInput = document.getElementById("search");
index.functions.forEach((entry, position) => { entry.position = position; });

function createElement(tag, properties, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
}

/* For lists that may be too long to spread as arguments. */
function appendAll(parent, children) {
    for (const child of children)
        parent.append(child);
    return parent;
}

const createCell = (text, className = "") => createElement("td", {className}, text);
const createClippedCell = (content, title, className = "") =>
    createElement("td", {className: `clipped ${className}`, title}, content);
const numberFormat = new Intl.NumberFormat("en");
const formatCount = (count, noun) => `${numberFormat.format(count)} ${noun}${count === 1 ? "" : "s"}`;

/* ---- The overview ---- */

const listHandlers = (entry) => entry.handlers.join(", ");
const columns = [
    {title: "function", getKey: (entry) => (entry.unnamed ? "\uffff" : "") + entry.name},
    {title: "source", getKey: (entry) => entry.source || "\uffff"},
    {title: "handlers", getKey: (entry) => listHandlers(entry) || "\uffff"},
    {title: "cleanups", countName: "cleanups"},
    {title: "call sites", countName: "call_sites"},
    {title: "tables", countName: "tables"},
    {title: "table bytes", countName: "table_bytes"},
];
const overview = {sortColumn: columns.at(-1), isDescending: true, rowCount: PAGE_ROW_COUNT, scrollY: 0};

function containsAddress(entry, address) {
    return entry.ranges.split(" ").some((range) => {
        const [start, end] = range.split("-").map(BigInt);
        return start <= address && address < end;
    });
}

function matchesWord(entry, word) {
    entry.searchText ??= [entry.name, entry.source, ...entry.handlers].join("\n").toLowerCase();
    return entry.searchText.includes(word) ||
        (/^0x[0-9a-f]+$/.test(word) && containsAddress(entry, BigInt(word)));
}

function selectFunctions() {
    const words = searchInput.value.toLowerCase().split(/\s+/).filter(Boolean);
    const {getKey, countName} = overview.sortColumn;
    const direction = overview.isDescending ? -1 : 1;
    return index.functions
        .filter((entry) => words.every((word) => matchesWord(entry, word)))
        .map((entry) => ({entry, key: getKey ? getKey(entry) : entry[countName]}))
        .sort((left, right) => direction * ((left.key > right.key) - (left.key < right.key)))
        .map(({entry}) => entry);
}

function createTotals() {
    const sumCounts = (name) => index.functions.reduce((sum, entry) => sum + entry[name], 0);
    const totals = [
        ["functions with tables", index.functions.length],
        ["of them with handlers", index.functions.filter((entry) => entry.handlers.length).length],
        ["tables", sumCounts("tables")],
        ["call sites", sumCounts("call_sites")],
        ["landing pads", sumCounts("landing_pads")],
        ["table bytes", sumCounts("table_bytes")],
        ["errors", index.errors.length],
    ];
    return createElement("dl", {className: "totals"}, ...totals.map(([title, count]) =>
        createElement("div", {}, createElement("dt", {}, title),
            createElement("dd", {}, numberFormat.format(count)))));
}

function createErrorGroups() {
    return [...Map.groupBy(index.errors, (error) => error.kind)].map(([kind, errors]) => {
        const lines = errors.slice(0, ERROR_EXAMPLE_COUNT).map((error) => error.message);
        if (lines.length < errors.length)
            lines.push(`and ${errors.length - lines.length} more, which --check --all lists`);
        return createElement("details", {className: "errors"},
            createElement("summary", {className: "error"}, `${formatCount(errors.length, "error")}: ${kind}`),
            ...lines.map((line) => createElement("p", {}, line)));
    });
}

function createColumnHeader(column) {
    const sortByColumn = () => {
        overview.isDescending = overview.sortColumn === column ? !overview.isDescending : !column.getKey;
        overview.sortColumn = column;
        showOverview();
        view.querySelector("[aria-sort] button").focus();
    };
    const header = createElement("th", {className: column.getKey ? "" : "number"},
        createElement("button", {onclick: sortByColumn}, column.title));
    if (overview.sortColumn === column)
        header.setAttribute("aria-sort", overview.isDescending ? "descending" : "ascending");
    return header;
}

function createOverviewRow(entry) {
    const link = createElement("a", {href: `#${entry.position}`, className: entry.damaged ? "error" : ""},
        entry.damaged ? `(damaged) ${entry.name}` : entry.name);
    return createElement("tr", {}, createClippedCell(link, entry.name), createCell(entry.source, "muted"),
        createClippedCell(listHandlers(entry), entry.handlers.join("\n"), "catch"),
        ...columns.filter((column) => column.countName).map((column) =>
            createCell(numberFormat.format(entry[column.countName]), "number")));
}

function showOverview() {
    const selected = selectFunctions();
    const shown = selected.slice(0, overview.rowCount);
    const table = createElement("table", {}, createElement("tr", {}, ...columns.map(createColumnHeader)));
    const status = !index.functions.length ? "No exception tables." :
        !selected.length ? "No function matches." :
        formatCount(selected.length, searchInput.value.trim() ? "matching function" : "function") +
            (shown.length < selected.length ? `, of which ${numberFormat.format(shown.length)} are shown` : "");
    view.replaceChildren(createTotals(), ...createErrorGroups(),
        createElement("p", {className: "muted", role: "status"}, status));
    if (shown.length)
        view.append(createElement("div", {className: "overview"}, appendAll(table, shown.map(createOverviewRow))));
    if (shown.length < selected.length) {
        const showMoreRows = () => {
            overview.rowCount += PAGE_ROW_COUNT;
            showOverview();
        };
        view.append(createElement("button", {onclick: showMoreRows}, "Show more"));
    }
}

/* ---- One function ---- */

/* `siteIds` is a Set of the call sites that the row belongs to, or undefined. */
function createLinkedRow(siteIds, ...cells) {
    const row = createElement("tr", {}, ...cells);
    if (siteIds)
        row.dataset.sites = [...siteIds].join(" ");
    return row;
}

function addLink(links, key, siteId) {
    links.set(key, (links.get(key) ?? new Set()).add(siteId));
}

function createSiteRow([range, source, landingPad, chainIndex], siteId) {
    const actions = shared.chains[chainIndex].flatMap(([className, text], position) =>
        [position ? " \u2192 " : "", createElement("span", {className, title: text}, text)]);
    const row = createLinkedRow([siteId], createCell(range), createCell(source), createCell(landingPad),
        appendAll(createElement("td", {className: "chain"}), actions));
    row.tabIndex = 0;
    return row;
}

function createSourceTable(source, links) {
    const numbers = new Set();
    for (const linked of links.keys())
        for (let number = linked - shared.contextLineCount; number <= linked + shared.contextLineCount; number++)
            if (number in source.lines)
                numbers.add(number);
    const table = createElement("table", {});
    for (const number of [...numbers].sort((left, right) => left - right)) {
        if (table.firstChild && !numbers.has(number - 1))
            table.append(createElement("tr", {}, createCell("\u22ee", "muted number"), createCell("")));
        table.append(createLinkedRow(links.get(number), createCell(number, "muted number"),
            createCell(source.lines[number])));
    }
    return [createElement("h3", {title: source.path}, source.name), table];
}

/* `linesByFile` maps a file's index to the links of its lines. */
function createSourcePane(entry, linesByFile) {
    const files = [...linesByFile].map(([fileIndex, links]) => ({source: shared.sources[fileIndex], links}));
    /* The function's own file comes before the headers that were inlined into it. */
    const isOwnFile = ({source}) => entry.source.startsWith(`${source.name}:`);
    files.sort((left, right) => isOwnFile(right) - isOwnFile(left));
    const {readable = [], unreadable = []} = Object.groupBy(files,
        ({source}) => Object.keys(source.lines).length ? "readable" : "unreadable");
    const pane = createElement("div", {className: readable.length ? "pane source" : ""},
        ...readable.flatMap(({source, links}) => createSourceTable(source, links)));
    if (unreadable.length)
        pane.append(createElement("details", {className: "muted"},
            createElement("summary", {}, `${formatCount(unreadable.length, "source file")} cannot be read`),
            ...unreadable.map(({source}) => createElement("p", {}, source.path))));
    return pane;
}

function createFieldRows([, address, bytes, fields], links) {
    const rows = [];
    for (let position = 0, offset = 0, recordOffset = 0; position < fields.length; position += 3) {
        const [size, kindIndex, value] = fields.slice(position, position + 3);
        const [name, encoding, subtable, startsRecord] = shared.fieldKinds[kindIndex];
        recordOffset = startsRecord ? offset : recordOffset;
        if (subtable)
            rows.push(createElement("tr", {}, createElement("th", {colSpan: 5}, subtable)));
        const digits = bytes.slice(2 * offset, 2 * (offset + size)).match(/../g).map((byte, byteIndex) =>
            (!byteIndex ? "" : byteIndex % BYTES_PER_ROW ? " " : "\n") + byte).join("");
        rows.push(createLinkedRow(links?.get(recordOffset),
            createCell(`0x${(BigInt(address) + BigInt(offset)).toString(16)}`), createCell(digits),
            createCell(name), createCell(encoding), createCell(value, "value")));
        offset += size;
    }
    return rows;
}

/* `links` maps the offset of each record of an LSDA to its call sites. */
function createLayout(layout, links) {
    const [title, , , fields] = layout;
    const details = createElement("details", {open: Boolean(links) && fields.length <= 3 * MAX_EXPANDED_FIELD_COUNT},
        createElement("summary", {}, title));
    details.ontoggle = () => {
        if (details.open && details.children.length === 1)
            details.append(appendAll(createElement("table", {}), createFieldRows(layout, links)));
    };
    details.ontoggle();
    return details;
}

/* Adds one fragment to both panes, and the lines of its call sites to `linesByFile`. */
function appendFragment(fragment, fragmentIndex, {sitesPane, bytesPane, linesByFile, functionName, hasSeveralTables}) {
    const [name, summary, emptyText, sites, cieIndex, fde, lsda] = fragment;
    const recordLinks = new Map();
    const table = createElement("table", {}, createElement("tr", {},
        ...["range", "source", "landing pad", "actions"].map((title) => createElement("th", {}, title))));
    sites.forEach((site, siteIndex) => {
        const siteId = `${fragmentIndex}.${siteIndex}`;
        const [, , , , recordOffsets, lines] = site;
        table.append(createSiteRow(site, siteId));
        for (const offset of recordOffsets)
            addLink(recordLinks, offset, siteId);
        for (let position = 0; position < lines.length; position += 2) {
            if (!linesByFile.has(lines[position]))
                linesByFile.set(lines[position], new Map());
            addLink(linesByFile.get(lines[position]), lines[position + 1], siteId);
        }
    });
    const heading = name ? `fragment ${name.startsWith(functionName) ? name.slice(functionName.length).trim() : name}` : "entry";
    if (name || hasSeveralTables)
        for (const pane of [sitesPane, bytesPane])
            pane.append(createElement("h4", {title: heading}, heading));
    sitesPane.append(createElement("p", {className: "muted"}, summary),
        sites.length ? table : createElement("p", {}, emptyText));
    bytesPane.append(createLayout(shared.cies[cieIndex]), createLayout(fde), createLayout(lsda, recordLinks));
}

function showFunction(entry) {
    if (!shared) {
        view.replaceChildren(createElement("section", {className: "muted"}, "Loading\u2026"));
        return;
    }
    const fragments = JSON.parse(document.querySelectorAll("script.function")[entry.position].textContent);
    const sitesPane = createElement("div", {className: "pane sites"}, createElement("h3", {}, "Call sites"));
    const bytesPane = createElement("div", {className: "pane bytes"}, createElement("h3", {}, "Bytes"));
    const linesByFile = new Map();
    fragments.forEach((fragment, fragmentIndex) => appendFragment(fragment, fragmentIndex,
        {sitesPane, bytesPane, linesByFile, functionName: entry.name, hasSeveralTables: fragments.length > 1}));
    const codeSide = createElement("div", {className: "code-side"}, sitesPane);
    if (linesByFile.size)
        codeSide.append(createSourcePane(entry, linesByFile));
    const facts = [entry.source, formatCount(entry.call_sites, "call site"),
        `${formatCount(entry.table_bytes, "byte")} in ${formatCount(entry.tables, "table")}`];
    view.replaceChildren(createElement("section", {}, createElement("h2", {}, entry.name),
        createElement("p", {className: "muted"}, createElement("a", {href: "#overview"}, "\u2190 Overview"),
            ` \u00b7 ${facts.filter(Boolean).join(", ")}. Point at a call site, a source line or a ` +
            "byte to highlight the related rows. Click to pin the highlight."),
        codeSide, bytesPane));
}

/* ---- Highlighting ---- */

let pinnedRow = null; /* the clicked row, which stays highlighted */

const getSites = (row) => row.dataset.sites.split(" ");
const getRow = (event) => event.target.closest("[data-sites]");

/* Highlights every row that shares a call site with `row`. */
function highlightRows(row) {
    const sites = new Set(row ? getSites(row) : []);
    for (const other of view.querySelectorAll(row ? "[data-sites]" : ".highlighted"))
        other.classList.toggle("highlighted", getSites(other).some((site) => sites.has(site)));
}

/* Scrolls each pane that does not contain `row` to its first highlighted row. */
function scrollToHighlight(row) {
    for (const pane of view.querySelectorAll(".pane")) {
        const first = pane.querySelector(".highlighted");
        if (first && !pane.contains(row))
            pane.scrollTop += first.getBoundingClientRect().top -
                pane.getBoundingClientRect().top - pane.clientHeight / 4;
    }
}

document.addEventListener("mouseover", (event) => highlightRows(pinnedRow || getRow(event)));
document.addEventListener("focusin", (event) => highlightRows(getRow(event) || pinnedRow));
document.addEventListener("click", (event) => {
    const row = getRow(event);
    pinnedRow = row === pinnedRow ? null : row;
    highlightRows(row);
    if (pinnedRow)
        scrollToHighlight(pinnedRow);
});

/* ---- Navigation: #N is function N, and anything else the overview. ---- */

function showLocation() {
    const isOnlySelection = !location.hash && !index.isWholeFile && index.functions.length === 1;
    const position = isOnlySelection ? 0 : location.hash.match(/^#(\d+)$/)?.[1];
    const entry = index.functions[position];
    pinnedRow = null;
    if (entry && view.querySelector(".totals"))
        overview.scrollY = scrollY;
    if (entry)
        showFunction(entry);
    else
        showOverview();
    scrollTo(0, entry ? 0 : overview.scrollY);
}

/* The page's last element calls this. */
function finishLoading() {
    shared = JSON.parse(document.getElementById("shared").textContent);
    if (view.querySelector("section"))
        showLocation();
}

searchInput.addEventListener("input", () => {
    Object.assign(overview, {rowCount: PAGE_ROW_COUNT, scrollY: 0});
    if (view.querySelector("section"))
        location.hash = "overview";
    showLocation();
});
searchInput.addEventListener("keydown", (event) => {
    if (event.key === "Enter")
        view.querySelector(".overview a")?.click();
});
addEventListener("hashchange", showLocation);
history.scrollRestoration = "manual";
document.getElementById("file").append(`of ${index.file}`);
showLocation();
if (view.querySelector(".totals"))
    searchInput.focus();
