import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import weka.attributeSelection.ASEvaluation;
import weka.attributeSelection.AttributeEvaluator;
import weka.core.Attribute;
import weka.core.FastVector;
import weka.core.Instance;
import weka.core.Instances;

/**
 * Scores genes with a Weka attribute evaluator. Usage: MATRIX GENE_COUNT LABELS EVALUATOR TIMEOUT, where LABELS has a
 * digit for each sample. With a TIMEOUT in seconds, it times leave-one-out selection; with 0, it prints the scores on
 * all samples.
 */
public class WekaSelection {
  static double[] scoreGenes(String evaluatorName, Instances data) throws Exception {
    ASEvaluation evaluator = ASEvaluation.forName("weka.attributeSelection." + evaluatorName, null);
    evaluator.buildEvaluator(data);
    double[] scores = new double[data.numAttributes() - 1];
    for (int gene = 0; gene < scores.length; gene++) scores[gene] = ((AttributeEvaluator) evaluator).evaluateAttribute(gene);
    return scores;
  }

  public static void main(String[] arguments) throws Exception {
    DoubleBuffer values = ByteBuffer.wrap(Files.readAllBytes(Path.of(arguments[0]))).order(ByteOrder.LITTLE_ENDIAN).asDoubleBuffer();
    int geneCount = Integer.parseInt(arguments[1]);
    String labels = arguments[2];
    int sampleCount = labels.length();
    FastVector attributes = new FastVector();
    FastVector classNames = new FastVector();
    labels.chars().distinct().sorted().forEach(digit -> classNames.addElement(Character.toString(digit)));
    for (int gene = 0; gene < geneCount; gene++) attributes.addElement(new Attribute("g" + gene));
    attributes.addElement(new Attribute("class", classNames));
    Instances data = new Instances("study", attributes, sampleCount);
    data.setClassIndex(geneCount);
    for (int sample = 0; sample < sampleCount; sample++) {
      double[] row = new double[geneCount + 1];
      for (int gene = 0; gene < geneCount; gene++) row[gene] = values.get(gene * sampleCount + sample);
      row[geneCount] = labels.charAt(sample) - '0';
      data.add(new Instance(1, row));
    }
    double timeoutSeconds = Double.parseDouble(arguments[4]);
    if (timeoutSeconds == 0) {
      System.out.println(java.util.Arrays.toString(scoreGenes(arguments[3], data)));
      return;
    }
    // The first run warms up the JIT compiler, and is not counted.
    scoreGenes(arguments[3], data);
    long startTime = System.nanoTime();
    int timedCount = 0;
    while (timedCount < sampleCount && (System.nanoTime() - startTime) / 1e9 < timeoutSeconds) scoreGenes(arguments[3], data.trainCV(sampleCount, timedCount++));
    double seconds = (System.nanoTime() - startTime) / 1e9 * sampleCount / timedCount;
    System.out.println("{\"seconds\":" + seconds + ",\"timedFoldCount\":" + timedCount + ",\"foldCount\":" + sampleCount + "}");
  }
}
