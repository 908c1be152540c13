// The plugin's part in the web app. The browser runs this file as it is, so it imports nothing.

/** @type {import('belfry/plugin/app').AppPlugin} */
export default function weather({ h, ui, language, useData, useState }) {
  const weekday = (date) => new Date(date).toLocaleDateString(language, { weekday: 'long', timeZone: 'UTC' });

  function Days({ days, unit = 'C' }) {
    const degrees = (celsius) => Math.round(unit === 'F' ? celsius * 1.8 + 32 : celsius);
    const facts = days.map(({ date, low, high, rain_percent }) => [
      weekday(date),
      `${degrees(low)} to ${degrees(high)} °${unit}, ${rain_percent ?? 0}% rain`,
    ]);
    return h(ui.Facts, { facts });
  }

  const Forecast = ({ place, days }) => [h('strong', { key: 'place' }, place), h(Days, { key: 'days', days })];

  /** Shows what the route `GET /forecast` gives, once there is a forecast. */
  function Last({ show }) {
    const none = h(ui.Callout, null, 'Ask Belfry about the weather, and its forecast appears here.');
    return h(ui.Loaded, { from: useData('/forecast'), show: (forecast) => (forecast ? show(forecast) : none) });
  }

  function Page() {
    const [unit, setUnit] = useState('C');
    const other = unit === 'C' ? 'F' : 'C';
    const switchUnit = h(ui.Row, null, h(ui.Button, { label: `Show in °${other}`, onPress: () => setUnit(other) }));
    return h(Last, { show: ({ place, days }) => h(ui.Card, { title: place }, h(Days, { days, unit }), switchUnit) });
  }

  return {
    page: { title: 'Weather', view: Page },
    card: { title: 'Weather', view: () => h(Last, { show: (forecast) => h(Forecast, forecast) }) },
    tools: { weather: ({ result }) => h(Forecast, result) },
  };
}
