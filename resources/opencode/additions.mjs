// Adds to OpenCode's settings once they are merged. As settings of their own, these would replace the user's lists.

export function addTo(config, { skillFolder, folders }) {
  if (skillFolder)
    config.skills = { ...config.skills, paths: [...(config.skills?.paths ?? []), skillFolder] };
  // The last matching rule wins, so a rule of the user's own about other folders stands.
  if (folders.length === 0 || typeof config.permission === 'string') return;
  const allowed = Object.fromEntries(folders.map((folder) => [`${folder}/*`, 'allow']));
  config.permission = { external_directory: allowed, ...config.permission };
}

export default {
  id: 'muster-additions',
  server: async (_, options) => ({ config: async (config) => addTo(config, options) }),
};
