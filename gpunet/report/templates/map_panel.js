// The panel beside the map. It lists the modules, or what a search found, or the details of a module or node.
class MapPanel {
  static MOST_ROWS = 100;

  constructor(box, view) {
    Object.assign(this, { box, view, data: view.data, nodes: view.nodes, modules: view.data.modules });
    this.byRank = view.all.toSorted((a, b) => this.nodes.rank[a] - this.nodes.rank[b]);
    this.showOverview();
  }

  fill(selected, marked, ...content) {
    const hadFocus = this.box.contains(document.activeElement);
    this.box.replaceChildren(...content);
    this.box.scrollTop = 0;
    if (hadFocus) this.box.querySelector("button")?.focus({ preventScroll: true });
    Object.assign(this.view, { selected, marked: marked && new Set(marked) });
    this.view.redraw();
  }

  showOverview() {
    const { modules } = this;
    if (!modules) return this.fill(-1, null, ...this.section("By rank", this.nodeRows(this.byRank)));
    const several = modules.label.map((_, module) => module).filter((module) => modules.size[module] > 1);
    const rows = (significant, shares) => this.firstRows(
      several.filter((module) => modules.significant[module] === significant).sort((a, b) => shares[b] - shares[a]),
      (module) => this.moduleRow(module, percent(shares[module], 1)),
    );
    const [real, others] = [rows(true, modules.core_pagerank), rows(false, modules.pagerank)];
    this.fill(
      -1,
      null,
      ...this.section("Significant · PageRank of core", real),
      ...(real.length ? [] : [element("p", {}, "There are no significant clusters at this resolution.")]),
      ...this.section(real.length ? "Other · PageRank of whole module" : "Modules · PageRank", others),
    );
  }

  // Returns the best match, or undefined.
  showMatches(text) {
    const wanted = folded(text.trim());
    if (!wanted) return this.showOverview();
    this.searched ??= this.view.all.map((node) => [this.nodes.name[node], this.nodes.short_name[node]].map(folded));
    const words = wanted.split(/\s+/);
    const isExact = (node) => this.searched[node].includes(wanted);
    const found = this.byRank
      .filter((node) => this.searched[node].some((name) => words.every((word) => name.includes(word))))
      .sort((a, b) => isExact(b) - isExact(a));
    const rows = found.length ? this.section(`${this.counted(found.length)} · rank`, this.nodeRows(found)) : [element("p", {}, "No match")];
    this.fill(-1, found, ...rows);
    return found[0];
  }

  showModule(module) {
    const { modules } = this;
    const members = this.byRank.filter((node) => this.nodes.module[node] === module);
    const isDoubtful = (node) => this.nodes.standing[node] === DOUBTFUL;
    this.fill(
      -1,
      members,
      this.backButton(),
      element("h3", {}, modules.label[module]),
      element("p", {}, `Module ${module + 1} has ${this.counted(modules.size[module])} and ${percent(modules.pagerank[module], 1)} of the PageRank.`),
      element("p", {}, this.verdictOn(module)),
      ...this.section("Core · rank", this.nodeRows(members.filter((node) => !isDoubtful(node)))),
      ...this.section("Doubtful · rank", this.nodeRows(members.filter(isDoubtful))),
    );
    this.view.show(members);
  }

  verdictOn(module) {
    const { core_size, core_whole, significant, partner, joined, label } = this.modules;
    if (core_size[module] < 2) return `It is no significant cluster: no core of several ${this.data.nouns[1]} was found.`;
    const core = `core of ${number(core_size[module])} stays together in ${percent(core_whole[module])} of the resamples`;
    if (significant[module]) return `It is a significant cluster. Its ${core}.`;
    const joining = partner[module] === null ? "" : `, but ${percent(joined[module])} join it with ${label[partner[module] - 1]}`;
    return `It is no significant cluster. Its ${core}${joining}.`;
  }

  showNode(node, bringIntoSight) {
    const at = (column) => this.nodes[column][node];
    const estimate = (name, column) => element(
      "p",
      { className: "row" },
      element("span", {}, `${name} `, element("b", {}, number(at(column)))),
      element("small", {}, range(at(`${column}_low`), at(`${column}_high`)) || "too few resamples"),
    );
    this.fill(
      node,
      null,
      this.backButton(),
      element("h3", {}, at("name")),
      ...this.section(`Observed · ${Number((this.data.level * 100).toFixed(6))}% interval`, [estimate("Rank", "rank"), estimate("PageRank", "pagerank")]),
      ...(this.modules ? this.section("Where it goes in the resamples", this.whereItGoes(node)) : []),
      ...this.section("Strongest links · rank", this.nodeRows(this.view.partnersOf(node))),
    );
    if (bringIntoSight) this.view.show([node]);
  }

  whereItGoes(node) {
    const own = this.nodes.module[node];
    const shares = [[own, this.nodes.support[node]], ...(this.data.destinations[node] ?? [])].filter(([module]) => module >= 0);
    const rest = 1 - shares.reduce((sum, [, share]) => sum + share, 0);
    const part = ([module, share]) => element("i", { style: `width: ${share * 100}%; background: ${this.data.colours[module][0]}` });
    const standing = {
      [SIGNIFICANT]: "It is in the core of a significant cluster.",
      [HOLDS_TOGETHER]: "It is in its module's core, but that is no significant cluster.",
      [DOUBTFUL]: this.modules.core_size[own] > 1 ? "It is outside its module's core." : `Its module has no core of several ${this.data.nouns[1]}, and is known here by one alone.`,
    };
    const elsewhere = element("p", { className: "row" }, dot("#d5dae0"), element("span", {}, "Elsewhere"), element("small", {}, percent(rest)));
    return [
      element("p", {}, standing[this.nodes.standing[node]]),
      element("div", { className: "bar" }, ...shares.map(part)),
      ...shares.map(([module, share]) => this.moduleRow(module, percent(share))),
      ...(rest > 0.0005 ? [elsewhere] : []),
    ];
  }

  // To the next or the previous node by rank.
  step(direction) {
    const place = this.byRank.indexOf(this.view.selected) + direction;
    this.showNode(this.byRank[Math.min(Math.max(place, 0), this.byRank.length - 1)], true);
  }

  section(title, rows) { return rows.length ? [element("h4", {}, title), ...rows] : []; }
  counted(count) { return `${count.toLocaleString("en")} ${this.data.nouns[count === 1 ? 0 : 1]}`; }
  backButton() { return element("button", { className: "back", onclick: () => this.onBack() }, "‹ The whole map"); }

  row(look, text, aside, onclick) {
    return element("button", { className: "row", onclick }, dot(...look), element("span", {}, text), element("small", {}, aside));
  }

  nodeRows(nodes) {
    const row = (node) => this.row(this.view.lookOf(node), this.nodes.name[node], number(this.nodes.rank[node]), () => this.showNode(node, true));
    return this.firstRows(nodes, row);
  }

  firstRows(items, row) {
    const more = items.length - MapPanel.MOST_ROWS;
    return [...items.slice(0, MapPanel.MOST_ROWS).map(row), ...(more > 0 ? [element("p", {}, `And ${number(more)} more.`)] : [])];
  }

  moduleRow(module, aside) {
    const { significant, core_size, label } = this.modules;
    const standing = significant[module] ? SIGNIFICANT : core_size[module] > 1 ? HOLDS_TOGETHER : DOUBTFUL;
    return this.row(this.view.look(module, standing), label[module], aside, () => this.showModule(module));
  }
}
