from robustsvm import read


def test_every_real_file_loads_on_the_data_page_as_it_does_in_python(visitor, real_data):
    tracheal = real_data / "catalog/tracheal-covid"
    uploads = [(path, None) for path in sorted(real_data.glob("uploads/*/*"))]
    uploads.append((tracheal / "comet.genes.csv", tracheal / "covidards.metadata.csv"))
    visitor.open("Data")
    for path, sheet in uploads:
        expected = read(path, metadata=sheet)
        visitor.upload(*(sorted(path.iterdir()) if path.is_dir() else [path]))
        if sheet:
            visitor.upload(sheet, label="Sample sheet")
        visitor.sees(expected.notes[0]).sees("The first rows and columns")
        samples, _, _, features = visitor.main.get_by_test_id("stMetricValue").all_inner_texts()
        assert (samples, features) == tuple(f"{size:,}" for size in expected.X.shape), path.name
        visitor.press("Forget these files")
