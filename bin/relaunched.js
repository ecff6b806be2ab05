// The launcher can forward every signal but SIGKILL, which shows here as the end of its channel.
const followLauncher = () => process.kill(process.pid, 'SIGKILL');

if (process.connected === false) followLauncher();
process.once('disconnect', followLauncher);
process.channel?.unref();

await import('./run-cli.js');
