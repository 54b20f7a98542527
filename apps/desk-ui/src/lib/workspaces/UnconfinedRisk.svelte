<p>
  An unconfined program of any company can read Vigil's secret key and its database. It could then use this
  company's model keys outside every budget, and act as any person. Allow it only if you trust each of those
  programs as you do yourself. Installing bubblewrap on Linux, and restarting Vigil, removes the need.
</p>
