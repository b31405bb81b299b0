process.on("exit", () => process.stderr.write(`peak kB ${process.resourceUsage().maxRSS}\n`));
