// Draws a Plotly figure that Python made, in the colours of the page's theme. See charts.py.
const loaded = new Promise((onload, onerror) => {
  document.head.append(Object.assign(document.createElement("script"), { src: new URL("plotly.js", import.meta.url), onload, onerror }));
});

export default function chart(element) {
  const plot = element.appendChild(document.createElement("div"));
  let drawn;
  new ResizeObserver(() => drawn && plot.isConnected && Plotly.Plots.resize(plot)).observe(element);
  return {
    async painted() {
      await loaded;
      const theme = getComputedStyle(element);
      if (!element.isConnected || drawn === element.dataset.chart + theme.color) return;
      drawn = element.dataset.chart + theme.color;
      const { data, layout } = JSON.parse(element.dataset.chart);
      const line = theme.getPropertyValue("--line");
      const axis = { gridcolor: line, zerolinecolor: line, automargin: true };
      layout.template = {
        layout: {
          font: { color: theme.color, family: theme.fontFamily },
          hoverlabel: { bgcolor: theme.getPropertyValue("--paper"), font: { color: theme.color } },
          xaxis: { ...axis, showgrid: false },
          yaxis: axis,
        },
      };
      Plotly.react(plot, data, layout, { displayModeBar: false });
    },
  };
}
