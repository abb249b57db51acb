// Only one page of rows is in the document at a time, so that long tables stay quick.
const PAGE = 20;

function shown(value) {
  if (value === null) return "";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "number" && !Number.isInteger(value)) return String(Number(value.toPrecision(4)));
  return String(value);
}

function compare(a, b) {
  if (a === null || b === null) return (a === null) - (b === null);
  return a < b ? -1 : a > b ? 1 : 0;
}

for (const section of document.querySelectorAll("section.table")) {
  const find = (selector) => section.querySelector(selector);
  const { columns, data } = JSON.parse(find("script").textContent);
  const isText = columns.map((_, i) => data.some((row) => typeof row[i] === "string"));
  const searchable = (row) => (isText.includes(true) ? row.filter((_, i) => isText[i]) : row).join("\n");
  let matches = data;
  let first = 0;

  function draw() {
    const rows = matches.slice(first, first + PAGE).map((values) => {
      const row = document.createElement("tr");
      values.forEach((value, i) => {
        const cell = row.insertCell();
        cell.textContent = shown(value);
        if (isText[i]) Object.assign(cell, { className: "text", title: shown(value) });
      });
      return row;
    });
    find("tbody").replaceChildren(...rows);
    find(".position").textContent = rows.length ? `${first + 1}–${first + rows.length} of ${matches.length}` : "No match";
    find(".previous").disabled = first === 0;
    find(".next").disabled = first + PAGE >= matches.length;
  }

  function filter() {
    const wanted = find("input").value.trim().toLowerCase();
    matches = wanted ? data.filter((row) => searchable(row).toLowerCase().includes(wanted)) : data;
    first = 0;
    draw();
  }

  const header = find("thead").insertRow();
  columns.forEach((name, i) => {
    const cell = header.appendChild(document.createElement("th"));
    if (isText[i]) cell.className = "text";
    const button = cell.appendChild(document.createElement("button"));
    button.textContent = name.replaceAll("_", " ");
    button.onclick = () => {
      const direction = cell.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      for (const other of header.cells) other.removeAttribute("aria-sort");
      cell.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
      data.sort((a, b) => direction * compare(a[i], b[i]));
      filter();
    };
  });
  find("input").oninput = filter;
  find(".previous").onclick = () => { first -= PAGE; draw(); };
  find(".next").onclick = () => { first += PAGE; draw(); };
  draw();
}
