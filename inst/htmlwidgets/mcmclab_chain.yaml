dependencies:
  - name: mcmclab-chain-style
    version: 0.2.0
    src: htmlwidgets/mcmclab_chain
    stylesheet: style.css
    meta:
      viewport: width=device-width, initial-scale=1
