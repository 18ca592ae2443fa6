#pragma once

#include <string_view>

namespace taskdict::report {

/// The page's style sheet. It names only fonts that the reader may have.
inline constexpr std::string_view style_sheet = R"css(
:root { color-scheme: light; --ink: #1d242b; --faint: #5b6570; --rule: #d9dde2; --wash: #f5f6f8;
  --accent: #0b5c94; --right: #00785a; --wrong: #c2410c;
  --sans: system-ui, "Segoe UI", Roboto, Helvetica, Arial, sans-serif;
  --serif: Charter, "Bitstream Charter", "Sitka Text", Cambria, Georgia, serif; }
* { box-sizing: border-box; }
body { max-width: 70rem; margin: 0 auto; padding: 3rem clamp(1rem, 4vw, 2.5rem) 5rem;
  background: #fff; color: var(--ink); font: 1rem/1.45 var(--sans); overflow-wrap: anywhere; }
h1, h2, p { font-family: var(--serif); }
h1 { margin: 0 0 .8rem; font-size: clamp(1.6rem, 5vw, 2.3rem); line-height: 1.15; }
h2 { margin: 3rem 0 1rem; padding-bottom: .3rem; border-bottom: 1px solid var(--rule);
  font-size: 1.45rem; line-height: 1.25; }
p { max-width: 46rem; margin: .7rem 0; font-size: 1.06rem; line-height: 1.5;
  white-space: pre-line; }
a { color: var(--accent); text-decoration: none; }
a:hover { text-decoration: underline; }

dl { display: flex; flex-wrap: wrap; gap: .6rem 2rem; margin: 1.4rem 0 0; padding: .8rem 1rem;
  border-radius: 6px; background: var(--wash); font-size: .88rem; }
dt, nav > b { color: var(--faint); font-size: .7rem; font-weight: 600; letter-spacing: .06em;
  text-transform: uppercase; }
dd { margin: 0; }
nav { margin-top: 1.6rem; font-size: .88rem; }
nav ol { margin: .4rem 0 0; padding-left: 1.8em; columns: 17rem; color: var(--faint); }
nav li { padding: .15rem 0; break-inside: avoid; }

figure { min-width: 0; margin: 1.8rem 0; }
figcaption { margin-bottom: .4rem; font-size: .92rem; }
figcaption > b { font-weight: 600; }
.note { margin: .4rem 0; color: var(--faint); font: .82rem/1.45 var(--sans); }
.file { margin-left: .5em; font-size: .68rem; letter-spacing: .04em; white-space: nowrap; }

/* A shadow shows at the right edge until the white strip at the table's end covers it. */
.scroll { overflow-x: auto;
  background: linear-gradient(#fff, #fff) right / 1rem 100% no-repeat local,
  linear-gradient(to left, #0003, #0000) right / .8rem 100% no-repeat; }
table { min-width: min(100%, 28rem); border-block: 1.5px solid var(--ink);
  border-collapse: collapse;
  font-size: .88rem; font-variant-numeric: tabular-nums; overflow-wrap: break-word; }
th, td { max-width: 24rem; padding: .3rem .7rem; text-align: left; vertical-align: baseline; }
th { border-bottom: 1px solid var(--ink); font-weight: 600; vertical-align: bottom; }
.keys th { padding-bottom: 0; border: 0; font-weight: 400; text-align: center; }
.keys span { display: block; padding-bottom: .15rem; border-bottom: 1px solid var(--rule); }
td:first-child { min-width: 8rem; }
tbody tr:hover { background: var(--wash); }
.number { text-align: center; }
td.number { white-space: nowrap; }
td.number > span:first-child { display: inline-block; text-align: right; }
td small { display: inline-block; padding-left: .3em; color: var(--faint); font-size: .82em;
  text-align: left; }
.tight th, .tight td { padding-inline: .45rem; }
.tight small { display: block; width: auto !important; padding: 0; line-height: 1.1;
  text-align: center; }
.quoted { color: var(--faint); font-style: italic; }
tr:not(.quoted) + .quoted, .quoted + tr:not(.quoted) { border-top: 1px solid var(--rule); }
.tag { padding: 0 .4em; border: 1px solid var(--rule); border-radius: 3px; font-size: .72em;
  font-style: normal; white-space: nowrap; }

.plots { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 19rem), 1fr));
  gap: 0 1.5rem; margin: 1.8rem 0 0; }
.plots.pairs { grid-template-columns: repeat(auto-fill, minmax(min(100%, max(19rem, 40%)), 1fr)); }
.plots figure { display: grid; grid-row: span 2; grid-template-rows: subgrid; max-width: 29rem;
  margin: 0 0 1.5rem; }
.plots figcaption { margin: 0; }
.plots svg { display: block; width: 100%; height: auto; }

.strip { display: grid; grid-template-columns: 7.5rem minmax(0, 1fr); gap: .3rem .8rem;
  margin: .7rem 0; }
.name { align-self: center; white-space: pre-line; padding-bottom: 2rem; font-size: .85rem; }
.tiles { display: grid; grid-template-columns: repeat(var(--across), minmax(0, 11rem));
  gap: .55rem; }
.tiles figure { margin: 0; }
.tiles figcaption { margin: .2rem 0 0; font-size: .72rem; line-height: 1.3; text-align: center; }
.tiles small { display: block; color: var(--faint); font-size: 1em; }
.tile { position: relative; overflow: hidden; border: 2px solid var(--mark, transparent);
  border-radius: 6px; }
.tile img { display: block; width: 100%; height: auto; }
.tile .file { position: absolute; right: .2rem; bottom: 0; opacity: 0; }
.tile:hover .file, .tile .file:focus { opacity: 1; }
.tiles.sheet { grid-template-columns: repeat(auto-fill, 3rem); gap: .25rem; }
.sheet img { display: block; width: 100%; image-rendering: pixelated; }
.query { --mark: var(--ink); }
.right { --mark: var(--right); }
.wrong { --mark: var(--wrong); }
.wrong .tile { border-style: dashed; }
.badge { display: block; padding: .05rem 0 .1rem; background: var(--mark); color: #fff;
  font-size: .7rem; font-weight: 600; text-align: center; }
.right .badge { background: #e3f3ed; color: var(--right); }
.colours { display: flex; align-items: center; gap: .5rem; margin-left: 8.3rem; color: var(--faint);
  font: .78rem var(--sans); }
.colours img { flex: none; width: min(12rem, 40%); height: .7rem; border: 1px solid var(--rule); }

details { margin-top: 3rem; }
summary { color: var(--accent); cursor: pointer; }
pre { padding: 1rem; border-radius: 6px; background: var(--wash); font-size: .8rem;
  white-space: pre-wrap; }

@media screen and (min-width: 84rem) {
  body { display: grid; grid-template-columns: 13rem minmax(0, 1fr); column-gap: 3rem;
    max-width: 86rem; }
  header, main { grid-column: 2; }
  nav { position: sticky; top: 2rem; grid-area: 1 / 1 / span 2; align-self: start; max-height: 92vh;
    margin-top: .6rem; overflow-y: auto; }
  nav ol { columns: auto; }
}
@media screen and (max-width: 46rem) {
  body { padding-top: 1.5rem; }
  .strip { grid-template-columns: minmax(0, 1fr); }
  .name { padding: 0; font-weight: 600; }
  .tiles { grid-template-columns: repeat(3, minmax(0, 1fr)); }
  .colours { margin-left: 0; }
}
@page { margin: 16mm; }
@media print {
  :root { font-size: 9.5pt; print-color-adjust: exact; -webkit-print-color-adjust: exact; }
  body { max-width: none; padding: 0; }
  h2, section > p, figcaption { break-after: avoid; }
  p, figure, tr { break-inside: avoid; }
  /* Chromium cuts a grid in spite of that, but never an inline box. */
  .strip { display: inline-grid; width: 100%; margin: .25rem 0; vertical-align: top; }
  .plots { display: block; }
  .plots figure { display: inline-block; width: 47%; margin-right: 2%; vertical-align: top; }
  .tiles { grid-template-columns: repeat(var(--across), minmax(0, 9rem)); }
  .scroll { overflow: visible; background: none; }
  table { font-size: min(.88rem, 110pt / var(--columns)); }
  th, td:not(.number) { overflow-wrap: anywhere; }
  .tight th, .tight td { padding-inline: .3em; }
  .file, details:not([open]) { display: none; }
}
)css";

}  // namespace taskdict::report
