// Draws the film that R/plot-film.R computes, and plays it. Text from R reaches
// the page only through textContent and fillText(), and so stays text.
(function () {
  "use strict";

  const SPEEDS = [1, 3, 10, 30, 100, 300, 1000]; // Frames a second
  const TRAIL = 8; // Transitions whose lines are still fading
  const MARGIN = { left: 50, bottom: 36 };

  const formatted = (number) => number.toLocaleString("en-GB");
  const countOf = (n, noun) => `${formatted(n)} ${noun}${n === 1 ? "" : "s"}`;

  function add(parent, tag, name, text) {
    const element = parent.appendChild(document.createElement(tag));
    if (name) element.className = `mcmclab-${name}`;
    if (text) element.textContent = text;
    return element;
  }

  function addLabel(parent, name, text, colour) {
    const label = add(parent, "div", name);
    if (colour) add(label, "span", "swatch").style.background = colour;
    label.append(text);
  }

  // A blank canvas at the screen's resolution, with a framed panel whose
  // positions run from 0 to `size`. A `band` is left for histograms.
  function newPanel(canvas, size) {
    const width = canvas.clientWidth;
    const ratio = Math.max(window.devicePixelRatio, 2);
    const pixels = Math.round(width * ratio);
    if (canvas.width !== pixels || canvas.height !== pixels) {
      canvas.width = canvas.height = pixels;
    }
    const pen = canvas.getContext("2d");
    pen.setTransform(ratio, 0, 0, ratio, 0, 0);
    pen.clearRect(0, 0, width, width);
    pen.lineJoin = "round";
    const band = 0.14 * width;
    const side = width - MARGIN.left - band;
    const left = MARGIN.left;
    const bottom = width - MARGIN.bottom;
    const x = (place) => left + (place / size) * side;
    const y = (place) => bottom - (place / size) * side;
    return { pen, band, side, left, bottom, x, y };
  }

  function ink({ pen }, colour, alpha = 1, width = 1) {
    pen.strokeStyle = pen.fillStyle = colour;
    pen.globalAlpha = alpha;
    pen.lineWidth = width;
  }

  function clipped({ pen }, box, draw) {
    pen.save();
    pen.beginPath();
    pen.rect(...box);
    pen.clip();
    draw();
    pen.restore();
  }

  function drawLine({ pen, x, y }, xy, from = 0, to = xy.length / 2) {
    pen.beginPath();
    for (let i = from; i < to; i++) pen.lineTo(x(xy[2 * i]), y(xy[2 * i + 1]));
    pen.stroke();
  }

  function drawDots({ pen, x, y }, xy, radius, from = 0, to = xy.length / 2) {
    for (let i = from; i < to; i++) {
      if (xy[2 * i] === null || xy[2 * i + 1] === null) continue;
      const across = x(xy[2 * i]);
      const down = y(xy[2 * i + 1]);
      if (radius < 1.5) {
        // Squares this small look the same, and are several times quicker.
        pen.fillRect(across - radius, down - radius, 2 * radius, 2 * radius);
      } else {
        pen.beginPath();
        pen.arc(across, down, radius, 0, 2 * Math.PI);
        pen.fill();
      }
    }
  }

  function drawCrosses({ pen, x, y }, xy, count) {
    pen.beginPath();
    for (let i = 0; i < count; i++) {
      for (const lean of [-4, 4]) {
        pen.moveTo(x(xy[2 * i]) - 4, y(xy[2 * i + 1]) - lean);
        pen.lineTo(x(xy[2 * i]) + 4, y(xy[2 * i + 1]) + lean);
      }
    }
    pen.stroke();
  }

  function drawAxes(panel, film, [across, up]) {
    const { pen, left, bottom, side, x, y } = panel;
    ink(panel, film.colours.guide, 0.15);
    for (const at of across.ticks) drawLine(panel, [at, 0, at, film.size]);
    for (const at of up.ticks) drawLine(panel, [0, at, film.size, at]);
    ink(panel, film.colours.guide, 0.6);
    pen.strokeRect(left, bottom - side, side, side);
    ink(panel, "#222");
    pen.font = "12px system-ui, sans-serif";
    pen.textBaseline = "middle";
    pen.textAlign = "right";
    up.labels.forEach((text, i) => {
      pen.fillText(text, left - 4, y(up.ticks[i]), left - 18);
    });
    pen.textAlign = "center";
    across.labels.forEach((text, i) => {
      pen.fillText(text, x(across.ticks[i]), bottom + 11, side / 4.5);
    });
    pen.font = "13px system-ui, sans-serif";
    pen.fillText(across.title, left + side / 2, bottom + 27, side);
    pen.save();
    pen.translate(8, bottom - side / 2);
    pen.rotate(-Math.PI / 2);
    pen.fillText(up.title, 0, 0, side);
    pen.restore();
  }

  // The histogram above the panel (axis 0) or to its right (axis 1).
  function drawMarginal(panel, film, run, axis, made) {
    const { edges, masses, top } = film.marginals[axis];
    const { pen, band, side, left, bottom } = panel;
    const draws = made * run.walkers;
    const shares = new Array(edges.length - 1).fill(0);
    for (const bin of run.bins[axis].slice(0, draws)) {
      if (bin >= 0) shares[bin] += 1 / draws;
    }
    const outline = (heights) => {
      const to = (edge, mass) => {
        const height = (mass / top) * (band - 2);
        if (axis === 0) pen.lineTo(panel.x(edge), bottom - side - height);
        else pen.lineTo(left + side + height, panel.y(edge));
      };
      pen.beginPath();
      to(edges[0], 0);
      heights.forEach((mass, i) => {
        to(edges[i], mass);
        to(edges[i + 1], mass);
      });
      to(edges[heights.length], 0);
    };
    const box = axis === 0
      ? [left, bottom - side - band, side, band]
      : [left + side, bottom - side, band, side];
    clipped(panel, box, () => {
      ink(panel, film.colours.draws, 0.7);
      outline(shares);
      pen.fill();
      if (!masses) return;
      ink(panel, film.colours.exact, 1, 1.3);
      outline(masses);
      pen.stroke();
    });
  }

  // The lines of the transition numbered `step`, from 0.
  function drawStep(panel, film, run, step, alpha) {
    const first = run.step_ends[step - 1] ?? 0;
    for (let line = first; line < run.step_ends[step]; line++) {
      const role = film.roles[run.line_roles[line]];
      const span = [run.line_ends[line - 1] ?? 0, run.line_ends[line]];
      const wide = role.name === "slice";
      ink(panel, role.colour, wide ? alpha / 2 : alpha, wide ? 5 : 1.8);
      drawLine(panel, run.vertices, ...span);
      if (!wide) drawDots(panel, run.vertices, 2.2, ...span);
    }
  }

  function drawRun(canvas, film, run, made) {
    const panel = newPanel(canvas, film.size);
    const { left, bottom, side } = panel;
    const { exact, draws } = film.colours;
    const latest = [made * run.walkers, (made + 1) * run.walkers];
    drawAxes(panel, film, film.axes);
    clipped(panel, [left, bottom - side, side, side], () => {
      ink(panel, exact, 0.25);
      drawDots(panel, film.cloud, 1);
      ink(panel, draws, latest[0] > 1000 ? 0.35 : 0.8);
      drawDots(panel, run.states, 1.2, run.walkers, latest[1]);
      ink(panel, exact, 0.55);
      for (const contour of film.contours) drawLine(panel, contour);
      const divergent = film.roles.find((role) => role.name === "divergent");
      ink(panel, divergent.colour, 0.8, 1.2);
      drawCrosses(panel, run.crosses, run.divergences?.[made - 1] ?? 0);
      for (let age = Math.min(TRAIL, made) - 1; age >= 0; age--) {
        const alpha = age === 0 ? 1 : 0.35 * (1 - age / TRAIL);
        drawStep(panel, film, run, made - 1 - age, alpha);
      }
      ink(panel, "#222");
      drawDots(panel, run.states, 4.5, ...latest);
      ink(panel, draws);
      drawDots(panel, run.states, 3, ...latest);
    });
    film.marginals.forEach((marginal, axis) => {
      if (marginal) drawMarginal(panel, film, run, axis, made);
    });
  }

  function drawChart(canvas, film, frame) {
    const panel = newPanel(canvas, film.size);
    drawAxes(panel, film, film.chart.axes);
    for (const { curve, colour, made } of film.runs) {
      const shown = curve.transitions.filter((t) => t <= made[frame]).length;
      ink(panel, colour, 1, 2);
      drawLine(panel, curve.points, 0, shown);
      drawDots(panel, curve.points, 3, Math.max(shown - 1, 0), shown);
    }
  }

  function tallyOf(film, run, made) {
    if (made === 0) return countOf(0, "transition");
    const rate = `${run.rate[made - 1].toFixed(1)}% ${run.rate_of}`;
    const findings = [
      run.divergences && countOf(run.divergences[made - 1], "divergence"),
      run.error && `${film.chart.measure} ${run.error[made - 1]}`,
    ];
    const lines = [[countOf(made, "transition"), rate], findings];
    return lines.map((line) => line.filter(Boolean).join(", ")).join("\n");
  }

  // Each of these adds a cell, and returns a function that draws a frame in it.
  function addRun(cells, film, run) {
    const cell = add(cells, "div", "cell");
    addLabel(cell, "title", run.name, film.chart && run.colour);
    const canvas = addCanvas(cell, `${run.name}: its draws and latest steps`);
    const tally = add(cell, "div", "tally");
    return (frame) => {
      drawRun(canvas, film, run, run.made[frame]);
      tally.textContent = tallyOf(film, run, run.made[frame]);
    };
  }

  function addChart(cells, film) {
    const cell = add(cells, "div", "cell");
    addLabel(cell, "title", film.chart.title);
    const canvas = addCanvas(cell, film.chart.title);
    return (frame) => drawChart(canvas, film, frame);
  }

  function addCanvas(cell, label) {
    const canvas = add(cell, "canvas");
    canvas.setAttribute("role", "img");
    canvas.setAttribute("aria-label", label);
    return canvas;
  }

  function addControls(root, last) {
    const bar = add(root, "div", "controls");
    const [play, back, step] = ["Play", "Back", "Step"].map((text) =>
      Object.assign(add(bar, "button", null, text), { type: "button" }));
    const speed = add(bar, "select");
    speed.setAttribute("aria-label", "Speed");
    for (const rate of SPEEDS) {
      speed.add(new Option(`${formatted(rate)} / s`, rate, false, rate === 10));
    }
    const slider = add(bar, "input");
    Object.assign(slider, { type: "range", min: 0, max: last, value: 0 });
    slider.setAttribute("aria-label", "Time");
    return { play, back, step, speed, slider, clock: add(bar, "div", "clock") };
  }

  // Builds the player in `element`, and returns a function that stops it.
  function addPlayer(element, film) {
    const root = add(element, "div", "player");
    root.tabIndex = -1;
    const last = film.frames.length - 1;
    const { play, back, step, speed, slider, clock } = addControls(root, last);
    const cells = add(root, "div", "cells");
    const painters = film.runs.map((run) => addRun(cells, film, run));
    if (film.chart) painters.push(addChart(cells, film));
    root.style.maxWidth = `${Math.max(painters.length * 452, 640)}px`;
    const key = add(root, "div", "key");
    film.roles.forEach((role, i) => {
      const used = film.runs.some((run) => run.line_roles.includes(i));
      if (used) addLabel(key, null, role.label, role.colour);
    });
    add(root, "div", "note", film.note);

    const timeAt = (i) =>
      `${film.unit}: ${formatted(film.frames[i])} of ` +
      formatted(film.frames[last]);
    clock.style.minWidth = `${0.9 * timeAt(last).length}ch`;
    let frame = 0;
    let request = null;

    function show(wanted) {
      frame = Math.max(0, Math.min(last, wanted));
      slider.value = frame;
      slider.setAttribute("aria-valuetext", timeAt(frame));
      clock.textContent = timeAt(frame);
      for (const paint of painters) paint(frame);
    }

    function pause() {
      cancelAnimationFrame(request);
      request = null;
      play.textContent = "Play";
    }

    function start() {
      if (frame === last) show(0);
      play.textContent = "Pause";
      let before = performance.now();
      let due = 1;
      request = requestAnimationFrame(function tick(now) {
        // A hidden tab gets no ticks, and should not leap on its return.
        due += (Math.max(0, Math.min(now - before, 250)) / 1000) * speed.value;
        before = now;
        if (due >= 1) show(frame + Math.floor(due));
        due %= 1;
        if (frame === last) pause();
        else request = requestAnimationFrame(tick);
      });
    }

    const toggle = () => (request === null ? start() : pause());
    const goTo = (wanted) => {
      pause();
      show(wanted);
    };
    const keys = {
      ArrowLeft: () => goTo(frame - 1),
      ArrowRight: () => goTo(frame + 1),
      Home: () => goTo(0),
      End: () => goTo(last),
      " ": toggle,
    };
    play.addEventListener("click", toggle);
    back.addEventListener("click", keys.ArrowLeft);
    step.addEventListener("click", keys.ArrowRight);
    slider.addEventListener("input", () => goTo(Number(slider.value)));
    root.addEventListener("keydown", (event) => {
      if (!keys[event.key] || event.altKey || event.metaKey) return;
      event.stopPropagation(); // Or a slide show would turn its page.
      const own = event.key === " " ? "button, select" : "select";
      if (event.target.matches(own)) return;
      event.preventDefault();
      keys[event.key]();
    });

    // This also draws a widget whose slide or tab was hidden at first.
    const observer = new ResizeObserver(() => show(frame));
    observer.observe(cells);
    show(0);
    return () => {
      pause();
      observer.disconnect();
      root.remove();
    };
  }

  HTMLWidgets.widget({
    name: "mcmclab_chain",
    type: "output",
    factory(element) {
      let stop = null;
      return {
        renderValue(film) {
          stop?.();
          stop = addPlayer(element, film);
        },
        resize() {},
      };
    },
  });
})();
