/** @type {import('page/views/all.js').View} */
export const compare = { id: 'compare', title: 'Compare', available: () => false, create: () => Promise.reject(new Error()) };
