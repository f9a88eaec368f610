"""Plotly figures. Each is aggregated here, so that the browser gets few marks whatever the cluster holds."""
